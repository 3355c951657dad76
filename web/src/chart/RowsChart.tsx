import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useStore } from "zustand";
import type { TabularColumn } from "../api/schema";
import type { Host } from "../sample/SamplePopover";
import type { Previewer } from "../state/previewer";
import { Notice } from "../ui/Notice";
import { Prose } from "../ui/Prose";
import { type Charted, SavedCharts } from "./SavedCharts";
import { savedCharts } from "./saved";

type Props = {
  previewer: Previewer;
  /** The box whose chart is wanted, and the name under which its settings are remembered. */
  box: string;
  output: string;
  host: Host;
  /** The box's own columns, for when the preview has those of a test. */
  columns?: TabularColumn[];
  /** Why there are no rows, if the caller knows better than the preview. */
  excuse?: ReactNode;
};

const none: Charted["saved"] = [];

/** Charts the whole result that a previewer shows a part of. */
export function RowsChart({ previewer, box, output, host, columns, excuse }: Props): ReactNode {
  const latest = useStore(previewer.store, ({ latest }) => (latest?.look.box === box ? latest : undefined));
  const { look, rows } = latest ?? {};
  const hasRows = Boolean(rows?.columns.length) && !excuse;
  const listed = useQuery({ ...savedCharts({ address: rows?.address ?? "", moves: look?.moves }), enabled: hasRows });
  const saved = listed.data ?? (listed.error ? none : undefined);

  // The last chart stays until all that the next one needs has come.
  const [held, hold] = useState<Charted>();
  const ready = hasRows && look && rows && saved;
  if (ready && (held?.rows !== rows || held.saved !== saved)) {
    const { sample: _sample, search: _search, held: _held, failing, ...target } = look;
    hold({
      target: { ...target, stale: target.stale || undefined },
      rows,
      saved,
      output,
      columns: (failing && columns) || rows.columns,
    });
  }

  const problem = latest?.failure ?? rows?.problems[0]?.message;
  const rowless = Boolean(excuse || (latest && !hasRows));
  const stays = held && (!rowless || held.target.box === box);
  const again = (
    <button type="button" className="button h-6" onClick={() => previewer.again()}>
      Try again
    </button>
  );
  return (
    <div aria-busy={!ready && !rowless} className="flex min-h-0 flex-1 flex-col">
      {rowless && (
        <Notice tone={excuse || !problem ? "info" : "bad"} actions={!excuse && problem && again}>
          {excuse ?? <Prose>{problem ?? "There are no rows to draw yet."}</Prose>}
          {stays && " (The chart below is from before.)"}
        </Notice>
      )}
      {listed.error && <Notice tone="bad">The saved charts cannot be read: {listed.error.message}</Notice>}
      {stays && <SavedCharts {...held} host={host} paused={!ready} />}
    </div>
  );
}
