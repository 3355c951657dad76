import {
  type KeyboardEvent,
  type MouseEvent,
  memo,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useId,
  useRef,
  useState,
} from "react";
import type { TabularColumn } from "../api/schema";
import { writeClipboard } from "../ui/files";
import { classes } from "../ui/format";
import { complain, toast } from "../ui/toast";
import { Body } from "./Body";
import { textOf } from "./clipboard";
import { Header } from "./Header";
import { Menu, type Spot } from "./Menu";
import { repeatsIn } from "./repeats";
import { columnAt, headerHeight, roomFor, rowHeight } from "./scroll";
import { headerRow, only, type Place, wholeRows } from "./selection";
import { type Cells, cycled, indexesOf, isClipped, type Order, type Row, rowNumber } from "./table";
import { useReveal } from "./useReveal";
import { useSelection } from "./useSelection";
import { useStateFor } from "./useStateFor";
import { useViewport } from "./useViewport";
import { useGutter, useWidths } from "./useWidths";
import { type Opened, ValueDialog } from "./ValueDialog";

type Props = {
  columns: TabularColumn[];
  /** The rows to make room for. It may grow while the user scrolls. */
  count: number;
  /** A new function whenever rows have arrived. It gives nothing for a row that has not. */
  rowAt(index: number): Row | undefined;
  /** Tells which rows are in sight. */
  onRange(first: number, last: number): void;
  /** A cell with more code points than this was cut by the server. */
  clip: number;
  /** Gives the rows from first to last, uncut. */
  inFull(first: number, last: number): Promise<Cells[]>;
  /** When it changes, the widths, the scroll and the selection are forgotten. */
  dataset: string;
  /** When it changes, the grid goes back to the top row and drops the selection. */
  order: string;
  sort: Order[];
  onSort(sort: Order[]): void;
  /** A new object scrolls to that column and selects its first cell. */
  reveal?: { column: string };
  /** So many leading columns are labels, which are shown once for each run of rows that share them. */
  labels?: number;
};

const widthStep = 16;

/** Draws only the cells in sight. The table keeps the focus, since any cell may be scrolled out of the page. */
export const Grid = memo((props: Props): ReactNode => {
  const { columns, count, rowAt, onRange, clip, inFull, dataset, order, sort, onSort, reveal, labels = 0 } = props;
  const listing = JSON.stringify([dataset, order]);
  const table = useRef<HTMLTableElement>(null);
  const focus = (): void => table.current?.focus({ preventScroll: true });
  const currentId = useId();
  const [opened, setOpened] = useState<Opened>();
  const [menu, setMenu] = useStateFor<Spot>(listing);

  const view = useViewport(count, dataset, listing);
  // The top row in sight shows its labels, wherever their run began.
  const topRow = view.rows.first + Math.round((view.top % rowHeight) / rowHeight);
  const repeatsAt = (index: number): number =>
    labels > 0 && index > topRow ? repeatsIn(rowAt(index)?.cells, rowAt(index - 1)?.cells, labels, clip) : 0;
  const rows = indexesOf(view.rows).map((index) => ({ index, row: rowAt(index) }));
  const gutter = useGutter(dataset, Math.max(count, ...rows.map(({ row, index }) => rowNumber(row, index))));
  const sizes = useWidths(props, view.rows);
  const { edges, widths, settled } = sizes;
  const first = Math.max(0, columnAt(view.left, edges) - 1);
  const shown = indexesOf({ first, last: columnAt(view.left + view.width, edges) });
  const { selection, select, show, move, begin, onMouseDown } = useSelection(dataset, listing, { count, edges, gutter, view });
  const current = selection?.anchor;
  const inHeader = current?.row === headerRow;
  const drawn = current && shown.includes(current.column) && (inHeader || rows[current.row - view.rows.first]?.row);

  // A new answer starts from its first page, though the grid may stay where it is.
  const tellRange = useEffectEvent((first: number, last: number, _rows: unknown) => first <= last && onRange(first, last));
  useEffect(() => void tellRange(view.rows.first, view.rows.last, rowAt), [view.rows.first, view.rows.last, rowAt]);

  useReveal(reveal, settled, (name, again) => {
    const place = { row: count > 0 ? 0 : headerRow, column: columns.findIndex((column) => column.name === name) };
    if (place.column < 0) return;
    select(only(place));
    show(place);
    if (!again) focus();
  });

  const sortBy = (column: number, adding: boolean): void => onSort(cycled(sort, columns[column]?.name ?? "", adding));
  const open = ({ row: index, column: i }: Place): void => {
    const [row, column] = [rowAt(index), columns[i]];
    if (!row || !column) return;
    const cell = row.cells[i] ?? null;
    const whole = async (): Promise<string | null> => textOf(only({ row: index, column: i }), props, false);
    setOpened({ column, cell, number: rowNumber(row, index), whole: isClipped(cell, clip) ? whole : undefined });
  };
  const copy = (withNames: boolean): void => {
    if (!selection) return;
    const name = columns[selection.anchor.column]?.name ?? "";
    const text = inHeader ? Promise.resolve(name) : textOf(selection, { columns, inFull }, withNames);
    text.then(writeClipboard).then(() => toast("Copied"), complain);
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const [key, control, shift] = [event.key, event.ctrlKey || event.metaKey, event.shiftKey];
    const letter = control && !event.altKey ? key.toLowerCase() : "";
    if (event.altKey && current) {
      const step = { ArrowLeft: -widthStep, ArrowRight: widthStep }[key];
      if (step) sizes.resize(current.column, (widths[current.column] ?? 0) + step);
      else if (key === "Enter") sizes.fit(current.column);
      else return;
    } else if (letter === "a" && count > 0) select(wholeRows(0, count - 1, columns.length));
    else if (letter === "c" && selection) copy(shift);
    else if (key === "Escape" && selection) select(undefined);
    else if ((key === "Enter" || key === " ") && !control) {
      if (!current) begin();
      else if (inHeader) sortBy(current.column, shift);
      else open(current);
    } else if (event.altKey || !move({ key, control, shift })) return;
    event.preventDefault();
  };
  const onContextMenu = (event: MouseEvent): void => {
    if (!selection || inHeader || (event.target as Element).closest("thead")) return;
    event.preventDefault();
    const cell = event.target === table.current ? document.getElementById(currentId)?.getBoundingClientRect() : undefined;
    setMenu(cell ? { left: cell.left, top: cell.bottom } : { left: event.clientX, top: event.clientY });
  };

  return (
    <>
      <section
        ref={view.frame}
        aria-label="Rows"
        className={classes("isolate min-h-0 overflow-auto [overflow-anchor:none]", count > 0 && "flex-1 contain-strict")}
        // Firefox would make a second tab stop of anything that scrolls.
        tabIndex={-1}
        onFocus={(event) => event.target === event.currentTarget && focus()}
        onScroll={view.onScroll}
      >
        <div className="overflow-clip" style={{ width: gutter + (edges.at(-1) ?? 0), height: headerHeight + roomFor(count) }}>
          {/* The rows stay in the frame and are redrawn as it scrolls, so they need not lie where the scrollbar is. */}
          <div className="sticky top-0 flow-root h-0">
            <table
              ref={table}
              // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: ARIA's grid pattern is a table with this role
              role="grid"
              tabIndex={0}
              aria-label="Cells"
              aria-multiselectable
              aria-readonly
              aria-rowcount={count + 1}
              aria-colcount={columns.length + 1}
              aria-activedescendant={drawn ? currentId : undefined}
              className="group w-0 table-fixed select-none border-separate border-spacing-0 tabular-nums outline-none"
              style={{ marginLeft: edges[first], marginTop: -Math.round(view.top % rowHeight) }}
              onKeyDown={onKeyDown}
              onKeyUp={(event) => event.key === "Tab" && !selection && begin()}
              onContextMenu={onContextMenu}
              onMouseDown={(event) => {
                event.preventDefault();
                focus();
              }}
            >
              <Header
                {...{ columns, shown, sizes, gutter, sort, currentId }}
                onSort={sortBy}
                current={inHeader ? current.column : undefined}
              />
              <Body {...{ columns, shown, widths, rows, clip, repeatsAt, selection, currentId, onMouseDown }} onOpen={open} />
            </table>
          </div>
        </div>
      </section>
      {menu && current && (
        <Menu
          at={menu}
          onCopy={copy}
          onOpen={() => open(current)}
          onClose={() => {
            setMenu(undefined);
            focus();
          }}
        />
      )}
      {opened && <ValueDialog {...opened} onClose={() => setOpened(undefined)} />}
    </>
  );
});
