import { Download } from "lucide-react";
import type { ReactNode } from "react";
import type { PlanBox, PreviewEnding, PreviewExported } from "../api/schema";
import { useEditor, usePart } from "../editor/context";
import { useOutcome } from "../editor/queries";
import { BoxLink } from "../editor/Summary";
import { boxOf, datasetOf, isExport, nodeShown, showsDraft } from "../editor/state";
import { Notice } from "../ui/Notice";
import { Prose } from "../ui/Prose";
import { downloadRows } from "./Downloads";
import { Header, RunLink } from "./Header";
import { Position } from "./ProblemsTab";

/** Heads every tab that is about one node. */
export function NodeHeader(): ReactNode {
  const editor = useEditor();
  const node = usePart((state) => boxOf(state, nodeShown(state)));
  // While the YAML cannot be read, nothing vouches for the rows.
  const dataset = usePart((state) => (state.frozen ? undefined : datasetOf(state)));
  const isOutput = usePart((state) => !state.selected);
  const whole = usePart((state) => state.tab !== "data");
  const drafted = usePart(showsDraft);
  const valid = usePart((state) => state.checked?.boxes[node?.id ?? ""]?.valid);
  const { ending, file } = useOutcome() ?? {};
  if (!node) return null;
  return (
    <>
      <Header
        previewer={editor.previewer}
        box={dataset}
        whole={whole}
        actions={file && <ExportButton node={node.id} file={file} />}
      >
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
        {current === false && " (before the latest change)"}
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
