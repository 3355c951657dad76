import { Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import { Check, CircleX, Clock, DatabaseZap, LoaderCircle, type LucideIcon, Percent, RefreshCw } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { PlanBox } from "../api/schema";
import { useEditor, usePart } from "../editor/context";
import { offeredAs, offerKeys } from "../editor/offers";
import { boxOf } from "../editor/state";
import { classes } from "../ui/format";
import { iconOf } from "./kinds";
import { card } from "./layout";
import { rowsOf, type Standing, shapeOf, standingOf } from "./standing";

export type CardNode = Node<{ box: PlanBox; kind: string; outputs: PlanBox[] }, "card">;

/** A node's other outputs hang below its right half. */
export const chip = { left: 116, width: 84, pitch: 88, height: 18, top: card.height + 4 };

const badges: Partial<Record<Standing, [LucideIcon, string, string]>> = {
  problem: [CircleX, "Has a problem", "text-bad"],
  failed: [CircleX, "Its last run failed", "text-bad"],
  pending: [Clock, "Waiting in the run", "text-quiet"],
  running: [LoaderCircle, "Running", "text-accent motion-safe:animate-spin"],
  valid: [Check, "Up to date", "text-good"],
};

function Badge({ icon: Icon, label, className }: { icon: LucideIcon; label: string; className: string }): ReactNode {
  return (
    <span role="img" aria-label={label} title={label} className={className}>
      <Icon />
    </span>
  );
}

export const Card = memo(({ id, data: { box, kind, outputs } }: NodeProps<CardNode>): ReactNode => {
  const isOutput = usePart((state) => state.draft?.output === id);
  const selected = usePart((state) => state.selected === id);
  const standing = usePart((state) => standingOf(state, id));
  const shape = usePart((state) => shapeOf(state.checked?.boxes[id], state.seen));
  const blocker = usePart((state) => standing === "blocked" && boxOf(state, state.checked?.boxes[id]?.blocked_by)?.name);
  const cache = usePart(({ checked }) => (checked?.boxes[id]?.stored ? "stored" : checked?.boxes[id]?.too_large && "large"));
  const sampled = usePart((state) => box.role === "source" && Boolean(state.checked?.boxes[id]?.sample));
  const [Icon, badge, isNode] = [iconOf(kind), badges[standing], box.role === "node"];
  const wrong = standing === "problem" || standing === "failed";
  const line =
    { unset: "Needs its settings", blocked: `Waits for ${blocker}`, problem: shape || "Has a problem" }[standing as string] ??
    (shape || kind);
  return (
    <>
      <div
        style={card}
        className={classes(
          "flex flex-col justify-center gap-0.5 border px-2.5",
          isNode ? "rounded-lg bg-page" : "rounded-2xl bg-well",
          wrong ? "border-bad" : selected ? "border-accent" : "border-edge",
          selected && (wrong ? "ring-2 ring-bad/40" : "ring-2 ring-accent/40"),
          (standing === "unset" || standing === "blocked") && "border-dashed",
        )}
      >
        <div className="flex items-center gap-1.5">
          <Icon className={standing === "blocked" || !isNode ? "text-quiet" : "text-accent"} />
          <span className={classes("truncate font-medium", standing === "blocked" && "text-quiet")}>{box.name}</span>
          <span className="flex-1 text-quiet text-xs">{kind === "use" ? "component" : kind.replace("_", " ")}</span>
          {badge && <Badge icon={badge[0]} label={badge[1]} className={badge[2]} />}
        </div>
        <div className="flex items-center gap-1.5 text-quiet text-xs">
          <span className="flex-1 truncate tabular-nums">{line}</span>
          {sampled && <Badge icon={Percent} label="Only a sample is read" className="text-warn" />}
          {cache === "stored" && <Badge icon={DatabaseZap} label="Cached: the nodes below start from here" className="" />}
          {cache === "large" && (
            <Badge icon={RefreshCw} label="Too large to cache: each preview computes it" className="text-warn" />
          )}
        </div>
      </div>
      {isOutput && <OutputTag />}
      {isNode && <Handle type="target" position={Position.Top} />}
      <Handle type="source" id={id} position={Position.Bottom} />
      {outputs.map((output, i) => (
        <Chip key={output.id} box={output} left={chip.left + i * chip.pitch} />
      ))}
    </>
  );
});

/** Sits on the card's top edge, where it covers no wire. */
function OutputTag(): ReactNode {
  const isOffered = usePart((state) => offerKeys.some((key) => offeredAs(state, key)));
  return (
    <span
      title="These are the pipe's rows"
      className={classes(
        "absolute -top-2 right-2.5 rounded-full border px-1.5 text-[10.5px] leading-3.5",
        isOffered ? "border-accent bg-accent-wash font-medium text-accent" : "border-edge bg-page text-quiet",
      )}
    >
      output
    </span>
  );
}

function Chip({ box, left }: { box: PlanBox; left: number }): ReactNode {
  const editor = useEditor();
  const selected = usePart((state) => state.selected === box.id);
  const rows = usePart((state) => rowsOf(state.checked?.boxes[box.id], state.seen).replace(/ rows?$/, ""));
  const name = box.name.slice((box.of ?? "").length + 1);
  return (
    <div className="absolute" style={{ left, top: chip.top, width: chip.width, height: chip.height }}>
      <button
        type="button"
        aria-label={`${box.name}${rows && `, ${rows}`}`}
        aria-pressed={selected}
        title={`Show the rows of ${box.name}`}
        className={classes(
          "nodrag block size-full truncate rounded-full border px-1.5 text-[10.5px] leading-none",
          box.role === "rejects" ? "border-bad/50 bg-bad-wash text-bad" : "border-edge bg-page text-quiet",
          selected && "ring-2 ring-accent",
        )}
        onKeyDown={(event) => event.stopPropagation()}
        onClick={(event) => {
          event.stopPropagation();
          editor.select(box.id);
        }}
      >
        {rows} {name}
      </button>
      <Handle type="source" id={box.id} position={Position.Bottom} className="!size-2 !-bottom-0.5" />
    </div>
  );
}
