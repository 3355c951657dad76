import { Maximize2 } from "lucide-react";
import { type MouseEvent, type ReactNode, useState } from "react";
import type { TabularColumn } from "../api/schema";
import { classes, isNumeric } from "../ui/format";
import { ring } from "./Header";
import { holds, type Place, type Selection, spansOf } from "./selection";
import { isClipped, type Row, rowNumber } from "./table";
import { isNested } from "./text";
import { mostShown } from "./useWidths";

/** Spaces at the ends and line breaks are made visible, since they are what a cleaning step is about. */
export function contentOf(cell: string | null, clip: number): ReactNode {
  if (cell === null) return <span className="text-quiet text-xs italic">NULL</span>;
  if (cell === "") return <span className="rounded-sm bg-hover px-1 text-quiet text-xs">empty</span>;
  const text = cell.slice(0, mostShown).replace(/\r?\n/g, "↵") + (cell.length > mostShown || isClipped(cell, clip) ? "…" : "");
  return text === text.trim() ? text : <span className="bg-warn-wash underline decoration-warn decoration-dotted">{text}</span>;
}

/** A guess, since asking the page would lay it out. */
const isLong = (cell: string, width: number): boolean => cell.length > 30 || cell.length * 7 > width - 16;

const line = "h-6 *:overflow-hidden *:text-ellipsis *:whitespace-pre *:border-r *:border-b *:px-2 *:py-0";
const gutter = "sticky left-0 z-10 text-right font-normal text-xs";

type Props = {
  columns: TabularColumn[];
  shown: number[];
  widths: number[];
  rows: { index: number; row?: Row }[];
  clip: number;
  /** How many leading cells of a row are left blank, as part of those above. */
  repeatsAt(index: number): number;
  selection?: Selection;
  currentId: string;
  onMouseDown(event: MouseEvent): void;
  onOpen(place: Place): void;
};

export function Body(props: Props): ReactNode {
  const { columns, shown, widths, rows, clip, repeatsAt, selection, currentId, onMouseDown, onOpen } = props;
  const [hovered, setHovered] = useState<Place>();
  const spans = selection && spansOf(selection);
  const looks = shown.map((column) => {
    const type = columns[column]?.type ?? "";
    return { column, numeric: isNumeric(type), nested: isNested(type), chosen: spans && holds(spans.columns, column) };
  });

  const cellsOf = ({ cells }: Row, row: number, rowChosen: boolean): ReactNode =>
    looks.map(({ column, numeric, nested, chosen }) => {
      const cell = cells[column] ?? null;
      const long = cell !== null && isLong(cell, widths[column] ?? 0);
      const opens = long || (nested && cell !== null);
      const current = selection?.anchor.row === row && selection.anchor.column === column;
      const offered = opens && (current || (hovered?.row === row && hovered.column === column));
      const selected = Boolean(rowChosen && chosen);
      const repeated = column < repeatsAt(row) && !current;
      return (
        // biome-ignore lint/a11y/useAriaPropsSupportedByRole: a td in a grid is a gridcell
        <td
          key={column}
          id={current ? currentId : undefined}
          aria-colindex={column + 2}
          aria-selected={selected}
          title={long ? cell.slice(0, 1000) : undefined}
          className={classes(
            numeric && "text-right",
            selected && "bg-accent-wash",
            current && ring,
            (offered || repeated) && "relative",
            column < repeatsAt(row + 1) && "border-b-transparent",
          )}
          onMouseEnter={opens ? () => setHovered({ row, column }) : undefined}
          onMouseLeave={offered ? () => setHovered(undefined) : undefined}
        >
          {repeated ? <span className="sr-only">{contentOf(cell, clip)}</span> : contentOf(cell, clip)}
          {offered && (
            <button
              type="button"
              tabIndex={-1}
              aria-label="Open the value"
              title="Open the value (Enter)"
              className="button absolute top-0.5 right-0.5 size-[19px] rounded p-0 text-quiet"
              onClick={() => onOpen({ row, column })}
            >
              <Maximize2 className="size-3" />
            </button>
          )}
        </td>
      );
    });

  const onDoubleClick = ({ target }: MouseEvent): void => {
    if (selection && (target as Element).closest("td")) onOpen(selection.anchor);
  };
  return (
    <tbody onMouseDown={onMouseDown} onDoubleClick={onDoubleClick}>
      {rows.map(({ index, row }) => {
        const chosen = Boolean(spans && holds(spans.rows, index));
        const tone = chosen ? "bg-accent-wash text-accent" : "bg-inherit text-quiet";
        return row ? (
          <tr key={index} aria-rowindex={index + 2} className={`${line} bg-page hover:bg-well`}>
            <th scope="row" aria-colindex={1} className={`${gutter} ${tone}`}>
              {rowNumber(row, index)}
            </th>
            {cellsOf(row, index, chosen)}
          </tr>
        ) : (
          // It has no td and no number, so that nothing takes it for data.
          <tr key={index} aria-hidden className={`${line} bg-page`}>
            <th className={`${gutter} ${tone}`} />
            {looks.map((look) => (
              <th key={look.column} className={classes(chosen && look.chosen && "bg-accent-wash")}>
                <div className="h-2 rounded-full bg-hover" />
              </th>
            ))}
          </tr>
        );
      })}
    </tbody>
  );
}
