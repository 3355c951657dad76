import { type ReactNode, useMemo } from "react";
import { useProject } from "../api/queries";
import { useEditor, usePart } from "../editor/context";
import { hostOf } from "../editor/host";
import { BoxLink } from "../editor/Summary";
import { datasetOf, nodeOf, viewed } from "../editor/state";
import { SampleBar } from "../sample/SampleBar";
import { useSettings } from "../state/settings";
import { Empty, Notice } from "../ui/Notice";
import { Rows } from "./Rows";
import { Validity } from "./Validity";

export function NoDataset(): ReactNode {
  const wanted = usePart(viewed);
  return (
    <Empty>{wanted ? `Connect an input to ${wanted} to see the rows that it writes.` : "Add a node to see its rows."}</Empty>
  );
}

/** Why the dataset has no rows, where the editor knows better than a preview. */
export function useExcuse(): ReactNode {
  const dataset = usePart(datasetOf);
  const unset = usePart((state) => Boolean(nodeOf(state, dataset)?.unset));
  const blocker = usePart((state) => state.checked?.boxes[dataset ?? ""]?.blocked_by);
  const frozen = usePart((state) => state.frozen);
  if (frozen) return "There is no preview until the YAML can be read.";
  if (unset) return `Fill in the settings of ${dataset} to see its rows.`;
  return blocker ? (
    <>
      There are no rows to show until <BoxLink id={blocker} /> is in order.
    </>
  ) : undefined;
}

export function DataTab(): ReactNode {
  const editor = useEditor();
  const host = useMemo(() => hostOf(editor), [editor]);
  const dataset = usePart(datasetOf);
  const frozen = usePart((state) => state.frozen);
  const reveal = usePart((state) => state.column);
  const excuse = useExcuse();
  if (!dataset) return <NoDataset />;
  return (
    <>
      <Advice />
      <Validity />
      {!frozen && <SampleBar previewer={editor.previewer} host={host} />}
      <Rows previewer={editor.previewer} box={dataset} excuse={excuse} paused={frozen} reveal={reveal} />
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
