import type { ReactNode } from "react";
import type { StatsColumn } from "../api/schema";
import { count, grouped, share } from "../ui/format";

export const statisticsHeadings = (
  <>
    <th className="text-right">NULL</th>
    <th className="text-right">Distinct</th>
    <th>Range</th>
    <th>Values</th>
  </>
);

export function StatisticsCells({ column, rows }: { column: StatsColumn; rows: number }): ReactNode {
  const { nulls, distinct, approximate, min, max } = column;
  return (
    <>
      <td className={nulls > 0 ? "text-right tabular-nums" : "text-right text-quiet tabular-nums"} title={count(nulls, "NULL")}>
        {share(nulls, rows)}
      </td>
      <td className="whitespace-nowrap text-right tabular-nums" title={approximate ? "An estimate" : undefined}>
        {approximate && "≈ "}
        {grouped(distinct)}
      </td>
      <td className="max-w-40 text-xs tabular-nums *:truncate" title={min === undefined ? undefined : `From ${min} to ${max}`}>
        {min !== undefined && (
          <>
            <div>{min || <i>empty</i>}</div>
            <div>{max || <i>empty</i>}</div>
          </>
        )}
      </td>
      <td>
        <div className="w-44">{column.histogram ? <Histogram column={column} /> : <Top column={column} rows={rows} />}</div>
      </td>
    </>
  );
}

function Histogram({ column: { histogram = [], not_finite } }: { column: StatsColumn }): ReactNode {
  const most = Math.max(...histogram.map((bin) => bin.count));
  const told = histogram.map(({ from, to, count: rows }) => `${from} to under ${to}: ${count(rows, "row")}`);
  return (
    <>
      <div role="img" aria-label={`Histogram. ${told.join("; ")}`} className="flex h-7 gap-px border-edge border-b">
        {histogram.map((bin, i) => (
          <div key={bin.from} title={told[i]} className="flex max-w-6 flex-1 items-end hover:bg-hover">
            <div className="w-full bg-accent" style={{ height: bin.count && `max(2px, ${(100 * bin.count) / most}%)` }} />
          </div>
        ))}
      </div>
      {not_finite && <p className="text-quiet text-xs">and {grouped(not_finite)} NaN or infinite</p>}
    </>
  );
}

function Top({ column: { top = [] }, rows }: { column: StatsColumn; rows: number }): ReactNode {
  return (
    <ol className="text-xs leading-4">
      {[...top.entries()].map(([place, { value, count: times }]) => (
        <li
          key={place}
          className="relative isolate flex justify-between gap-2 px-1"
          title={times === undefined ? `${value} is likely to be frequent` : `${value}: ${share(times, rows)}`}
        >
          {times !== undefined && (
            <span className="absolute inset-y-px left-0 -z-10 bg-accent-wash" style={{ width: `${(100 * times) / rows}%` }} />
          )}
          <span className="truncate whitespace-pre">{value || <i>empty</i>}</span>
          <span className="text-quiet tabular-nums">{times !== undefined && grouped(times)}</span>
        </li>
      ))}
    </ol>
  );
}
