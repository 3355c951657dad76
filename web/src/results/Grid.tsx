import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown, ArrowUp } from "lucide-react";
import { memo, type ReactNode, useCallback, useLayoutEffect, useMemo, useRef } from "react";
import type { PreviewLook, PreviewRows } from "../api/schema";
import type { View } from "../state/previewer";
import { classes, isNumeric, typeName } from "../ui/format";
import { isClipped } from "./csv";

const rowHeight = 24;
const gutter = 40;
const mostShown = 200;

const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;

/** Measures only the longest cell of each column. Every digit is as wide as a zero in the grid. */
function widthsOf({ columns, rows }: PreviewRows): number[] {
  ruler.font = `500 13px ${getComputedStyle(document.body).fontFamily}`;
  const width = (text: string): number => ruler.measureText(text.slice(0, 60).replace(/[\d:-]/g, "0")).width;
  return columns.map(({ name, type }, i) => {
    const longest = rows.reduce((most, row) => ((row[i]?.length ?? 0) > most.length ? (row[i] ?? "") : most), "NULL");
    return (
      Math.round(Math.min(360, Math.max(width(longest) * 1.08, width(name) + 16, width(typeName(type).slice(0, 14)) * 0.9))) + 18
    );
  });
}

/** Spaces at the ends and line breaks are made visible, since they are what a cleaning step is about. */
function Cell({ cell, clip }: { cell: string | null; clip: number }): ReactNode {
  if (cell === null) return <span className="text-quiet text-xs italic">NULL</span>;
  if (cell === "") return <span className="rounded-sm bg-hover px-1 text-quiet text-xs">empty</span>;
  const text = cell.slice(0, mostShown).replace(/\r?\n/g, "↵") + (cell.length > mostShown || isClipped(cell, clip) ? "…" : "");
  return text === text.trim() ? text : <span className="bg-warn-wash underline decoration-warn decoration-dotted">{text}</span>;
}

type Props = { rows: PreviewRows; view: PreviewLook; onSort: (view: View) => void };

/** Renders only the cells in sight. */
export const Grid = memo(({ rows: preview, view, onSort }: Props): ReactNode => {
  const { columns, rows, clip } = preview;
  const frame = useRef<HTMLElement>(null);
  const widths = useMemo(() => widthsOf(preview), [preview]);
  const common = { getScrollElement: () => frame.current, initialRect: { width: innerWidth * 0.7, height: innerHeight / 2 } };
  const down = useVirtualizer({ ...common, count: rows.length, estimateSize: () => rowHeight, overscan: 2 });
  const across = useVirtualizer({
    ...common,
    horizontal: true,
    count: columns.length,
    estimateSize: (i) => widths[i] ?? 0,
    getItemKey: useCallback((i: number) => `${i} ${widths[i]}`, [widths]),
    overscan: 0,
  });
  // Reading the scroll from the page would lay it out twice.
  const box = useRef(view.box);
  useLayoutEffect(() => {
    if (box.current !== view.box && (down.scrollOffset || across.scrollOffset)) frame.current?.scrollTo(0, 0);
    box.current = view.box;
  });

  const [lines, cells] = [down.getVirtualItems(), across.getVirtualItems()];
  const numeric = columns.map(({ type }) => isNumeric(type));
  const sort = (name: string): void =>
    onSort(
      view.sort_by !== name
        ? { sort_by: name, descending: false }
        : { sort_by: view.descending ? "" : name, descending: !view.descending },
    );
  return (
    <section
      ref={frame}
      aria-label="Rows"
      className={classes("min-h-0 overflow-auto", rows.length > 0 && "flex-1 contain-strict")}
    >
      <div style={{ width: across.getTotalSize() + gutter, height: down.getTotalSize() + 40, paddingLeft: cells[0]?.start }}>
        <table aria-rowcount={rows.length + 1} className="w-0 table-fixed border-separate border-spacing-0 tabular-nums">
          <thead className="sticky top-0 z-10 bg-well">
            <tr className="h-10 *:border-r *:border-b">
              <th style={{ width: gutter }}>
                <span className="sr-only">Row</span>
              </th>
              {cells.map(({ index }) => {
                const { name = "", type = "" } = columns[index] ?? {};
                const order = view.sort_by === name ? (view.descending ? "descending" : "ascending") : undefined;
                return (
                  <th key={index} scope="col" aria-sort={order} style={{ width: widths[index] }} className="p-0 font-normal">
                    <button
                      type="button"
                      title={`${name}: ${type}. Click to sort all rows.`}
                      className={classes(
                        "block h-[39px] w-full px-2 leading-4 hover:bg-hover",
                        numeric[index] ? "text-right" : "text-left",
                      )}
                      onClick={() => sort(name)}
                    >
                      <span className="block truncate font-semibold">
                        {name}
                        {order &&
                          (view.descending ? (
                            <ArrowDown className="inline text-accent" />
                          ) : (
                            <ArrowUp className="inline text-accent" />
                          ))}
                      </span>
                      <span className="block truncate text-quiet text-xs">{typeName(type)}</span>
                    </button>
                  </th>
                );
              })}
            </tr>
          </thead>
          <tbody>
            {lines[0]?.start ? <tr style={{ height: lines[0].start }} /> : null}
            {lines.map(({ index: line }) => (
              <tr
                key={line}
                aria-rowindex={line + 2}
                className="h-6 *:overflow-hidden *:text-ellipsis *:whitespace-pre *:border-r *:border-b *:px-2 *:py-0 hover:bg-well"
              >
                <th scope="row" className="text-right font-normal text-quiet text-xs">
                  {line + 1}
                </th>
                {cells.map(({ index }) => {
                  const cell = rows[line]?.[index] ?? null;
                  return (
                    <td
                      key={index}
                      title={cell && cell.length > 30 ? cell.slice(0, 1000) : undefined}
                      className={numeric[index] ? "text-right" : undefined}
                    >
                      <Cell cell={cell} clip={clip} />
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
});
