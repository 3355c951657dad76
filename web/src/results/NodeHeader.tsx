import { Download, Play } from "lucide-react";
import type { ReactNode } from "react";
import { useStore } from "zustand";
import type { PlanBox, PreviewEnding, PreviewExported } from "../api/schema";
import { ActionButton } from "../editor/ActionButtons";
import { useEditor, usePart } from "../editor/context";
import { run } from "../editor/files";
import { useOutcome } from "../editor/queries";
import { BoxLink } from "../editor/Summary";
import { boxOf, datasetOf, isExport, nodeShown, runningJob, showsDraft } from "../editor/state";
import { Notice } from "../ui/Notice";
import { Prose } from "../ui/Prose";
import { complain } from "../ui/toast";
import { downloadRows } from "./Downloads";
import { Header, RunLink } from "./Header";
import { Position } from "./ProblemsTab";

/** Heads every tab that is about one node. */
export function NodeHeader(): ReactNode {
  const editor = useEditor();
  const node = usePart((state) => boxOf(state, nodeShown(state)));
  const dataset = usePart(datasetOf);
  const isOutput = usePart((state) => !state.selected);
  const drafted = usePart(showsDraft);
  const valid = usePart((state) => state.checked?.boxes[node?.id ?? ""]?.valid);
  const { ending, file } = useOutcome() ?? {};
  if (!node) return null;
  return (
    <>
      <Header previewer={editor.previewer} box={dataset} actions={file && <ExportButton node={node.id} file={file} />}>
        <h2 className="max-w-56 shrink-0 truncate font-semibold">
          {isOutput && <span className="font-normal text-quiet">Pipe output: </span>}
          {node.name}
        </h2>
        <Datasets node={node} />
      </Header>
      {ending && !valid && !drafted && <Ending ending={ending} />}
    </>
  );
}

export function ExportButton({
  node,
  file,
  label = "Download",
}: {
  node: string;
  file: PreviewExported;
  label?: string;
}): ReactNode {
  const editor = useEditor();
  const download = (): unknown => downloadRows({ ...editor.subject(), box: node, format: "export" });
  return (
    <button type="button" className="button" title={`Download ${file.name}, as it was written`} onClick={download}>
      <Download /> {label}
    </button>
  );
}

function Datasets({ node }: { node: PlanBox }): ReactNode {
  const editor = useEditor();
  const boxes = usePart((state) => state.draft?.boxes) ?? [];
  const dataset = usePart(datasetOf);
  const exports = usePart((state) => isExport(state, node.id));
  const outputs = exports ? [] : boxes.filter((box) => box === node || box.of === node.id);
  const inputs = node.reads?.flatMap((id) => boxes.find((box) => box.id === id) ?? []) ?? [];
  if (inputs.length === 0 && outputs.length < 2) return null;
  const group = (label: string, members: PlanBox[], name: (box: PlanBox) => string): ReactNode =>
    members.length > 0 && (
      <optgroup label={label}>
        {members.map((box) => (
          <option key={box.id} value={box.id}>
            {name(box)}
          </option>
        ))}
      </optgroup>
    );
  return (
    <select
      aria-label="Dataset"
      className="input max-w-44 shrink-0 [field-sizing:content]"
      value={dataset}
      onChange={(event) => editor.showDataset(event.target.value)}
    >
      {group("Outputs", outputs, (box) => (box === node ? "output" : box.name.slice(node.name.length + 1)))}
      {group(exports ? "Inputs" : "Inputs, to compare", inputs, (box) => `input: ${box.name}`)}
    </select>
  );
}

/** Tells of a last run that did not finish the node. */
function Ending({ ending: { node, cause, run, current, problems } }: { ending: PreviewEnding }): ReactNode {
  const editor = useEditor();
  const culprit = usePart((state) => {
    const owns = (step: string): boolean => `${cause?.name}.`.startsWith(`${step}.`);
    return Object.entries(state.checked?.boxes ?? {}).find(([, facts]) => owns(facts.step))?.[0];
  });
  if (node.status !== "error" && node.status !== "aborted" && !node.blocked_by) return null;
  const openLog = (): void => {
    if (culprit) editor.select(culprit, true);
    editor.showLog("node");
  };
  const [problem] = problems;
  const actions = (
    <div className="flex items-center gap-3">
      {problem && <Position problem={problem} />}
      <button type="button" className="link text-xs" onClick={openLog}>
        Open the log
      </button>
    </div>
  );
  const own = culprit && culprit !== nodeShown(editor.state);
  return (
    <Notice tone={node.status === "error" ? "bad" : node.blocked_by ? "warn" : "info"} actions={actions}>
      <div className="max-h-16 overflow-auto">
        {node.status === "error" ? "Failed in " : node.blocked_by ? "Blocked in " : "Not finished in "}
        <RunLink id={run.id} />
        {!current && ", before the latest change"}
        {node.blocked_by && <>, since {own ? <BoxLink id={culprit} /> : node.blocked_by} failed</>}
        {node.status === "aborted" ? (
          run.status === "aborted" ? (
            ", which was cancelled."
          ) : (
            ", which broke off."
          )
        ) : (
          <Prose>{`: ${problems.map(({ message }) => message).join("; ") || (cause ?? node).error || ""}`}</Prose>
        )}
      </div>
    </Notice>
  );
}

/** Says why there is no valid result, and offers the stale one and a run. */
export function Validity(): ReactNode {
  const editor = useEditor();
  const dataset = usePart(datasetOf) ?? "";
  const facts = usePart((state) => state.checked?.boxes[dataset]);
  const exports = usePart((state) => isExport(state, nodeShown(state)));
  const drafted = usePart(showsDraft);
  const cause = usePart(
    (state) => Object.entries(state.checked?.boxes ?? {}).find(([, other]) => other.step === facts?.caused_by)?.[0],
  );
  const stale = useStore(editor.previewer.store, ({ view }) => view.stale);
  if (!facts?.columns || !facts.cause || drafted || (facts.draft && !stale)) return null;
  const actions = (
    <>
      {(facts.stale || stale) && (
        <button type="button" className="button h-6" onClick={() => editor.previewer.again({ stale: !stale })}>
          {stale ? "Show the preview" : "Show the stale result"}
        </button>
      )}
      {exports ? <RunAncestors /> : <ActionButton name="runShown" label="Run" className="h-6" />}
    </>
  );
  if (facts.cause === "it has never run") {
    return (
      <Notice tone="info" actions={actions}>
        No run has given a result yet, so these rows are a preview.
      </Notice>
    );
  }
  return (
    <Notice tone={facts.failed ? "info" : "warn"} actions={actions}>
      {facts.failed ? (
        stale ? (
          "These are the rows of its last good run."
        ) : (
          "These rows are a preview, and no result."
        )
      ) : (
        <>
          <Prose>{`Stale: ${facts.cause}.`}</Prose> {cause && <BoxLink id={cause} />}
        </>
      )}
    </Notice>
  );
}

function RunAncestors(): ReactNode {
  const editor = useEditor();
  const running = usePart((state) => Boolean(runningJob(state)));
  const start = (): unknown =>
    run(editor, { boxes: boxOf(editor.state, nodeShown(editor.state))?.reads, stay: true }).catch(complain);
  return (
    <button
      type="button"
      className="button h-6"
      title="Computes and tests the inputs, and writes no file"
      disabled={running}
      onClick={start}
    >
      <Play /> Run ancestors
    </button>
  );
}
