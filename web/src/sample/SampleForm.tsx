import { type ReactNode, useEffect, useMemo, useState } from "react";
import { answer, api } from "../api/client";
import type { PreviewLook, PreviewMatches, PreviewRows, Sample } from "../api/schema";
import { Code, marksIn } from "../code";
import { Panel } from "../state/panel";
import { isAll, mostSampled, tidy, usualLimit } from "../state/samples";
import { copy } from "../ui/files";
import { count, sentence, typeName } from "../ui/format";
import { Prose } from "../ui/Prose";
import { complain } from "../ui/toast";
import { Sort, Whole } from "./fields";
import type { Host } from "./SamplePopover";
import { saveView } from "./Views";

const countAfter = 200;

/** Counts what a filter matches, soon after the last key. It is undefined until the answer is about this very filter. */
function useMatches(look: PreviewLook, filter: string): PreviewMatches | undefined {
  const [panel] = useState(() => new Panel());
  const [found, setFound] = useState<{ filter: string; matches: PreviewMatches }>();
  useEffect(() => {
    const body = { ...look, search: "", sample: tidy({ filter }) };
    const timer = setTimeout(async () => {
      const matches = await panel
        .ask((call) => answer(api.POST("/api/counts/{panel}", { ...call, body })))
        .catch(({ message }: Error) => ({ rows: 0, unfit: { code: "server", message } }));
      if (matches) setFound({ filter, matches });
    }, countAfter);
    return () => {
      clearTimeout(timer);
      panel.cancel();
    };
  }, [panel, look, filter]);
  return found?.filter === filter ? found.matches : undefined;
}

type Props = {
  look: PreviewLook;
  rows: PreviewRows;
  host: Host;
  initial: Sample;
  onApply: (sample: Sample) => void;
  onClose: () => void;
};

export function SampleForm({ look, rows: { columns, address }, host, initial, onApply, onClose }: Props): ReactNode {
  const [sample, setSample] = useState<Sample>({ limit: usualLimit, seed: initial.rows === "random" ? 0 : 1, ...initial });
  const set = (part: Sample): void => setSample((now) => ({ ...now, ...part }));
  const { rows = "all", filter = "", sort = [] } = sample;
  const matches = useMatches(look, filter.trim());
  const unfit = matches?.unfit;
  const scope = useMemo(
    () => ({
      tables: {},
      columns: columns.map(({ name, type }) => ({ value: name, detail: typeName(type) })),
      values: host.variables(),
    }),
    [columns, host],
  );
  const closing = (act: () => unknown) => (): void => {
    onClose();
    // A dialog must open after the popover has given the focus back.
    setTimeout(() => Promise.resolve(act()).catch(complain));
  };
  const copySql = async (): Promise<void> =>
    copy((await answer(api.POST("/api/sql", { body: { ...look, sample: tidy(sample) } }))).sql);
  const ofNode = !look.failing && Boolean(matches) && !unfit;
  return (
    <form
      className="grid grid-cols-[3rem_1fr] items-baseline gap-x-2 gap-y-2.5 *:min-w-0"
      onSubmit={(event) => {
        event.preventDefault();
        onApply(sample);
        onClose();
      }}
      onKeyDownCapture={(event) => {
        if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
        event.stopPropagation();
        event.currentTarget.requestSubmit();
      }}
    >
      <span className="text-quiet">Filter</span>
      <div className="grid gap-1">
        <div className="input flex px-0">
          <Code
            label="Filter"
            language="sql"
            undoes
            focused
            value={filter}
            placeholder="A condition, such as amount > 300"
            scope={scope}
            marks={marksIn("filter", filter, unfit && filter === filter.trimStart() ? [unfit] : [])}
            onChange={(typed) => set({ filter: typed })}
          />
        </div>
        <p role="status" className={unfit ? "text-bad" : "text-quiet tabular-nums"}>
          {unfit ? (
            <Prose>{`${sentence(unfit.message)}${unfit.hint ? `; ${unfit.hint}` : ""}`}</Prose>
          ) : matches ? (
            count(matches.rows, filter.trim() ? "matching row" : "row")
          ) : (
            "Counting…"
          )}
        </p>
      </div>
      <span className="text-quiet">Sort</span>
      <Sort names={columns.map(({ name }) => name)} sort={sort} onChange={(to) => set({ sort: to })} />
      <span className="text-quiet">Rows</span>
      <div className="flex items-center gap-2">
        <select
          aria-label="Rows"
          className="input"
          value={rows}
          onChange={(event) => set({ rows: event.target.value as Sample["rows"] })}
        >
          <option value="all">All</option>
          <option value="first">The first</option>
          <option value="random">At random</option>
        </select>
        {rows !== "all" && (
          <Whole label="How many" least={1} most={mostSampled} value={sample.limit} onChange={(limit) => set({ limit })} />
        )}
        {rows === "random" && (
          <Whole label="Seed" least={0} most={999_999_999} value={sample.seed} onChange={(seed) => set({ seed })} />
        )}
      </div>
      <div className="col-span-2 -ml-1.5 flex flex-wrap items-center border-t pt-2.5">
        {host.fromFilter().map(({ label, run }) => (
          <button
            key={label}
            type="button"
            className="button bare"
            disabled={!ofNode || !filter.trim()}
            onClick={closing(() => run(filter.trim()))}
          >
            {label}
          </button>
        ))}
        <button type="button" className="button bare" disabled={!ofNode} onClick={() => copySql().catch(complain)}>
          Copy SQL
        </button>
        <button
          type="button"
          className="button bare"
          disabled={!ofNode || isAll(sample)}
          onClick={(event) => {
            if (!event.currentTarget.form?.reportValidity()) return;
            onApply(sample);
            closing(() => saveView(host, address, tidy(sample)))();
          }}
        >
          Save as view…
        </button>
        <button type="submit" className="button primary ml-auto" disabled={Boolean(unfit)} title="Apply (Ctrl+Enter)">
          Apply
        </button>
      </div>
    </form>
  );
}
