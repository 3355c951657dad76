import { ChartColumn, Pencil } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { announce } from "../api/changes";
import { answer, api } from "../api/client";
import type { PreviewColumn, StatsStatistics, TabularColumn } from "../api/schema";
import { useEditor, usePart } from "../editor/context";
import { settleNames } from "../editor/host";
import { useColumns } from "../editor/queries";
import { datasetOf, nodeOf } from "../editor/state";
import { get } from "../form/value";
import { Panel, type Wait } from "../state/panel";
import { count, duration, moment, sentence, typeName } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Empty, Notice } from "../ui/Notice";
import { complain } from "../ui/toast";
import { columnChanges } from "./changes";
import { NoDataset } from "./DataTab";
import { StatisticsCells, statisticsHeadings } from "./Statistics";
import { Waiting } from "./Waiting";

export function ColumnsTab(): ReactNode {
  const dataset = usePart(datasetOf);
  return dataset ? <Columns key={dataset} dataset={dataset} /> : <NoDataset />;
}

function Columns({ dataset }: { dataset: string }): ReactNode {
  const editor = useEditor();
  const { data, error, refetch } = useColumns();
  const [computed, setComputed] = useState<{ of: typeof data; statistics: StatsStatistics }>();
  const checked = usePart((state) => state.checked?.boxes[dataset]?.columns);
  const inYaml = usePart((state) => get(nodeOf(state, dataset)?.body, "description")?.text);
  const columns: (TabularColumn & Partial<PreviewColumn>)[] | undefined = data?.columns ?? checked;
  if (error || !columns) return error && <Empty>{sentence(error.message)}</Empty>;
  const describe = async (column: string, text: string): Promise<boolean> => {
    if (!data || !(await settleNames(editor))) return false;
    await answer(api.PUT("/api/descriptions", { body: { address: data.address, column, text } }));
    await refetch();
    announce("files");
    return true;
  };
  const statistics = data?.statistics ?? (computed?.of === data ? computed?.statistics : undefined);
  const show = (found: StatsStatistics): void => {
    setComputed({ of: data, statistics: found });
    void refetch();
  };
  return (
    <>
      {data?.problem && <Notice tone="bad">{data.problem}</Notice>}
      <div className="relative flex min-h-9 shrink-0 items-center gap-3 border-b py-1 pr-2 pl-3">
        <div className="min-w-0 flex-1">
          <Description of={dataset} own={data?.description} otherwise={inYaml} onSave={(text) => describe("", text)} />
        </div>
        {data?.previous && <Changes before={data.previous} now={columns} />}
        {data && <Compute dataset={dataset} statistics={statistics} onDone={show} />}
      </div>
      <div className="min-h-0 flex-1 overflow-auto">
        <table aria-label="Columns" className="list-table">
          <thead className="sticky top-0 z-10 bg-well">
            <tr>
              <th className="w-0 text-right">#</th>
              <th>Name</th>
              <th>Type</th>
              <th className="w-full">Description</th>
              {statistics && statisticsHeadings}
            </tr>
          </thead>
          <tbody>
            {columns.map(({ name, type, state = type, description, inherited_from }, i) => (
              <tr key={name} className="*:py-1 *:align-middle">
                <td className="text-right text-quiet tabular-nums">{i + 1}</td>
                <td>
                  <button
                    type="button"
                    className="link block max-w-48 truncate"
                    title={`Show ${name} in Data`}
                    onClick={() => editor.showColumn(name)}
                  >
                    {name}
                  </button>
                </td>
                <td className="max-w-32 truncate text-quiet" title={state}>
                  {typeName(state)}
                </td>
                <td className="min-w-36">
                  <Description
                    of={name}
                    own={inherited_from ? "" : description}
                    otherwise={description}
                    from={inherited_from}
                    onSave={(text) => describe(name, text)}
                  />
                </td>
                {statistics?.columns[i] && <StatisticsCells column={statistics.columns[i]} rows={statistics.rows} />}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

type DescriptionProps = {
  of: string;
  own?: string;
  otherwise?: string;
  from?: string;
  onSave: (text: string) => Promise<boolean>;
};

function Description({ of, own, otherwise, from, onSave }: DescriptionProps): ReactNode {
  const [editing, setEditing] = useState<"typing" | "saving" | "done">();
  // What was typed stays in the field until it is on disk.
  const settle = async (text: string): Promise<void> => {
    setEditing("saving");
    const saved = text.trim() === own || (await onSave(text.trim()).catch(complain));
    setEditing(saved ? "done" : "typing");
  };
  if (editing === "typing" || editing === "saving") {
    return (
      <textarea
        data-undoes
        // biome-ignore lint/a11y/noAutofocus: it opens at the user's click
        autoFocus
        aria-label={`Description of ${of}`}
        className="input block w-full resize-none py-1 [field-sizing:content]"
        defaultValue={own}
        placeholder={otherwise || "Enter saves, and Escape cancels"}
        readOnly={editing === "saving"}
        onBlur={({ target }) => editing === "typing" && document.hasFocus() && settle(target.value)}
        onKeyDown={(event) => {
          if (event.key === "Escape") event.currentTarget.value = own ?? "";
          else if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          if (editing === "typing") void settle(event.currentTarget.value);
        }}
      />
    );
  }
  return (
    <div className="flex items-center gap-1">
      <span className={own ? "min-w-0 whitespace-pre-line break-words" : "min-w-0 whitespace-pre-line break-words text-quiet"}>
        {own || otherwise}
        {from && <span className="text-xs italic"> from {from}</span>}
      </span>
      <IconButton
        icon={Pencil}
        label={`Describe ${of}`}
        className="h-6 shrink-0"
        autoFocus={editing === "done" && document.activeElement?.matches("textarea[data-undoes][readonly], body")}
        disabled={own === undefined}
        onClick={() => setEditing("typing")}
      />
    </div>
  );
}

function Changes({ before, now }: { before: TabularColumn[]; now: TabularColumn[] }): ReactNode {
  const changes = columnChanges(before, now);
  const text = changes.length > 0 ? `Since the previous run: ${changes.join("; ")}` : "Same columns as the previous run";
  return (
    <span className={changes.length > 0 ? "badge max-w-[45%] bg-warn-wash text-warn" : "badge text-quiet"} title={text}>
      <span className="truncate">{text}</span>
    </span>
  );
}

function Compute({
  dataset,
  statistics,
  onDone,
}: {
  dataset: string;
  statistics?: StatsStatistics;
  onDone: (statistics: StatsStatistics) => void;
}): ReactNode {
  const editor = useEditor();
  const [wait, setWait] = useState<Wait>();
  const [panel] = useState(() => new Panel(setWait));
  useEffect(() => () => panel.cancel(), [panel]);
  if (statistics) {
    return (
      <span className="shrink-0 text-quiet" title={`They took ${duration(statistics.seconds)}`}>
        Statistics of all {count(statistics.rows, "row")}, {moment(statistics.at)}
      </span>
    );
  }
  const compute = async (): Promise<void> => {
    setWait({ since: Date.now() });
    const body = { ...editor.feedback.target(dataset), stale: editor.previewer.state.view.stale };
    const computed = await panel.ask((call) => answer(api.POST("/api/statistics/{panel}", { ...call, body }))).catch(complain);
    if (computed) onDone(computed);
    setWait(undefined);
  };
  return (
    <>
      <Waiting wait={wait} doing="Scanning" cancel="Cancel" onCancel={() => panel.cancel()} />
      <button type="button" className="button" disabled={Boolean(wait)} onClick={compute}>
        <ChartColumn /> Compute statistics
      </button>
    </>
  );
}
