import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { useStore } from "zustand";
import { useProject } from "../api/queries";
import { ActionButton } from "../editor/ActionButtons";
import { useEditor, usePart } from "../editor/context";
import { run } from "../editor/files";
import { BoxLink } from "../editor/Summary";
import { boxOf, datasetOf, isExport, nodeShown, runningJob, showsDraft } from "../editor/state";
import { Notice } from "../ui/Notice";
import { Prose } from "../ui/Prose";
import { complain } from "../ui/toast";
import { Following } from "./Following";

/** The error of a node above has a line of its own. */
const briefly = (cause: string): string => cause.replace(/(its last run failed): .*/s, "$1");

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
  const live = useStore(editor.previewer.store, ({ shown }) => shown?.rows.live);
  const { environment, pipes } = useProject();
  const table = usePart((state) => state.environment === environment) && pipes.find(({ file }) => file === editor.pipeFile)?.to;
  // Such a node is stale and valid by turns, and a notice that came and went would shake the rows.
  if (table && !stale && !facts?.draft && !facts?.failed && live) return <Following table={table} />;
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
  if (facts.unrun) {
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
          "It has no valid result, so any rows are a preview."
        )
      ) : (
        <>
          <Prose>{`${facts.caused_by ? "Stale, since " : "Stale: "}${briefly(facts.cause)}.`}</Prose>{" "}
          {cause && <BoxLink id={cause} />}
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
