import { type ReactNode, useState } from "react";
import { useStore } from "zustand";
import type { Chart, PreviewRows } from "../api/schema";
import { ChartPane } from "../chart/ChartPane";
import { suits } from "../chart/settings";
import { Header } from "../results/Header";
import { Rows } from "../results/Rows";
import { TableOrChart } from "../results/TableOrChart";
import { SampleBar } from "../sample/SampleBar";
import { plainHost } from "../sample/SamplePopover";
import type { Previewer } from "../state/previewer";
import { duration } from "../ui/format";

export const box = "query";

type Props = {
  previewer: Previewer;
  /** How long the run took to give its first rows. */
  seconds?: number;
  /** Says what went wrong, if anything did. */
  trouble?: ReactNode;
  /** It is given while the rows may be out of date. */
  onRefresh?: () => void;
};

/** The rows of the last run, as a table or as a chart. */
export function Answer({ previewer, seconds, trouble, onRefresh }: Props): ReactNode {
  const [charting, setCharting] = useState(false);
  const [chart, setChart] = useState<Chart>();
  const shown = useStore(previewer.store, (preview) => preview.shown);
  const { columns = [] }: Partial<PreviewRows> = shown?.rows ?? {};
  return (
    <section aria-label="Results" className="flex min-h-0 flex-1 flex-col">
      <Header previewer={previewer} box={box} whole={charting} plain>
        <TableOrChart rows="Table" charting={charting} onChange={setCharting} />
        {seconds !== undefined && <span className="text-quiet tabular-nums">Answered in {duration(seconds)}</span>}
        {seconds !== undefined && onRefresh && (
          <span className="truncate text-warn" title="A chart or a download reads them as they are now.">
            {shown?.rows.live ? "Tables" : "Files"} may have changed since.{" "}
            <button type="button" className="link" onClick={onRefresh}>
              Run again
            </button>
          </span>
        )}
      </Header>
      {trouble}
      {charting && shown && (
        <ChartPane
          target={{ box, environment: shown.look.environment, query: shown.look.query }}
          version={shown.rows.key}
          columns={columns}
          // The settings wait for a query that has their columns again.
          chart={chart && suits(chart, columns) ? chart : undefined}
          onChange={setChart}
          paused={seconds === undefined}
        />
      )}
      {!charting && shown && <SampleBar previewer={previewer} host={plainHost} />}
      {!charting && <Rows previewer={previewer} box={box} told={Boolean(trouble)} />}
    </section>
  );
}
