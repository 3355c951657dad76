import { ArrowDown, ArrowUp } from "lucide-react";
import { type PointerEvent, type ReactNode, useRef } from "react";
import type { TabularColumn } from "../api/schema";
import { classes, isNumeric, typeName } from "../ui/format";
import type { Order } from "./table";
import type { Widths } from "./useWidths";

export const ring = "outline-2 -outline-offset-2";

type Props = {
  columns: TabularColumn[];
  shown: number[];
  sizes: Widths;
  gutter: number;
  sort: Order[];
  onSort(column: number, adding: boolean): void;
  /** The column that the keys are on, and the id that marks it. */
  current?: number;
  currentId: string;
};

export function Header({ columns, shown, sizes, gutter, sort, onSort, current, currentId }: Props): ReactNode {
  const grip = useRef(0);
  const grab = (event: PointerEvent, index: number): void => {
    event.currentTarget.setPointerCapture(event.pointerId);
    grip.current = event.clientX - (sizes.widths[index] ?? 0);
  };
  const pull = (event: PointerEvent, index: number): void => {
    if (event.currentTarget.hasPointerCapture(event.pointerId)) sizes.resize(index, event.clientX - grip.current);
  };
  return (
    <thead className="sticky top-0 z-20 bg-well">
      <tr aria-rowindex={1} className="h-10 *:border-r *:border-b">
        {/* The corner shows the focus while no cell does. */}
        <th
          aria-colindex={1}
          style={{ width: gutter }}
          className="-outline-offset-2 sticky left-0 z-10 bg-well group-[:focus-visible:not([aria-activedescendant])]:outline-2"
        >
          <span className="sr-only">Row</span>
        </th>
        {shown.map((index) => {
          const { name = "", type = "" } = columns[index] ?? {};
          const rank = sort.findIndex(({ column }) => column === name);
          const order = sort[rank];
          const Arrow = order?.descending ? ArrowDown : ArrowUp;
          return (
            <th
              key={index}
              id={index === current ? currentId : undefined}
              scope="col"
              aria-colindex={index + 2}
              aria-sort={order && (order.descending ? "descending" : "ascending")}
              style={{ width: sizes.widths[index] }}
              className={classes("relative p-0 font-normal", index === current && ring)}
            >
              <button
                type="button"
                tabIndex={-1}
                title={`${name}: ${type}. Click to sort all rows, or Shift+click to sort by several columns.`}
                className={classes(
                  "grid h-[39px] w-full content-center px-2 leading-4 hover:bg-hover",
                  isNumeric(type) ? "grid-cols-[minmax(0,1fr)_auto] text-right" : "grid-cols-[minmax(0,auto)_1fr] text-left",
                )}
                onClick={(event) => onSort(index, event.shiftKey)}
              >
                <span className="truncate font-semibold">{name}</span>
                {order && (
                  <span className="flex items-center text-accent text-xs leading-4">
                    <Arrow />
                    {sort.length > 1 && rank + 1}
                  </span>
                )}
                <span className="col-span-2 truncate text-quiet text-xs">{typeName(type)}</span>
              </button>
              <div
                aria-hidden
                title="Drag or press Alt+← and Alt+→ to resize. Double-click to fit."
                className="-right-px absolute inset-y-0 w-2 cursor-col-resize touch-none border-accent hover:border-r-2"
                onPointerDown={(event) => grab(event, index)}
                onPointerMove={(event) => pull(event, index)}
                onDoubleClick={() => sizes.fit(index)}
              />
            </th>
          );
        })}
      </tr>
    </thead>
  );
}
