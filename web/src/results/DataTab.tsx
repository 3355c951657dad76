import type { ReactNode } from "react";
import { useStore } from "zustand";
import { useProject } from "../api/queries";
import { useEditor, usePart } from "../editor/context";
import { BoxLink } from "../editor/Summary";
import { boxOf, nodeOf, viewed } from "../editor/state";
import { useSettings } from "../state/settings";
import { Empty, Notice } from "../ui/Notice";
import { Rows } from "./Rows";

export function DataTab(): ReactNode {
  const editor = useEditor();
  const wanted = usePart(viewed);
  // The banner names the rows that are on screen, which may still be those of the box before.
  const shown = useStore(editor.previewer, (preview) => preview.shown?.look.box) ?? wanted;
  const box = usePart((state) => boxOf(state, shown));
  const output = usePart((state) => state.draft?.output);
  const exported = usePart((state) => nodeOf(state, shown)?.kind === "export");
  const unset = usePart((state) => Boolean(nodeOf(state, wanted)?.unset));
  const blocker = usePart((state) => state.checked?.boxes[wanted ?? ""]?.blocked_by);
  const frozen = usePart((state) => state.frozen);
  if (!wanted) return <Empty>Add a node to see its rows.</Empty>;
  const roles = {
    node: exported ? "Rows written by" : "Rows after",
    rejects: "Rejected by",
    output: "Output",
    source: "Source",
    pipe: "Shared pipe",
    input: "Input",
  };
  const banner = (
    <>
      <span className={box?.role === "rejects" ? "truncate text-bad" : "truncate"}>
        {shown === output ? "Pipe output, after" : roles[box?.role ?? "node"]}{" "}
        <strong className="font-semibold">{box?.role === "rejects" ? box.of : (box?.name ?? shown)}</strong>
      </span>
      {wanted !== output && (
        <button type="button" className="link shrink-0" onClick={() => editor.select()}>
          Show pipe output
        </button>
      )}
    </>
  );
  const excuse = frozen ? (
    "There is no preview until the YAML can be read."
  ) : unset ? (
    `Fill in the settings of ${wanted} to see its rows.`
  ) : blocker ? (
    <>
      There are no rows to show until <BoxLink id={blocker} /> is in order.
    </>
  ) : undefined;
  return (
    <>
      <Advice />
      <Rows previewer={editor.previewer} name={`${editor.pipe}.${box?.name}`} banner={banner} excuse={excuse} paused={frozen} />
    </>
  );
}

/** Suggests, once for a project, how to make a large step's previews quick. */
function Advice(): ReactNode {
  const { id } = useProject();
  const advised = useSettings((settings) => settings.advised.includes(id));
  const large = usePart(
    (state) => !advised && Object.entries(state.checked?.boxes ?? {}).find(([, facts]) => facts.too_large)?.[0],
  );
  if (!large) return null;
  const dismiss = (): unknown => useSettings.setState((settings) => ({ advised: [...settings.advised, id] }));
  return (
    <Notice
      tone="info"
      actions={
        <button type="button" className="button" onClick={dismiss}>
          Got it
        </button>
      }
    >
      <BoxLink id={large} /> has over a million rows, so it is not cached. A sample on its source, or an earlier filter, makes
      previews quicker.
    </Notice>
  );
}
