import { type MouseEvent, useEffect, useEffectEvent, useRef, useState } from "react";
import { columnAt, headerHeight, rowHeight, showing } from "./scroll";
import { headerRow, holds, moved, only, type Place, type Selection, type Stroke, spansOf, wholeRows } from "./selection";
import { clamp } from "./table";
import { useStateFor } from "./useStateFor";
import type { Viewport } from "./useViewport";

type Layout = { count: number; edges: number[]; gutter: number; view: Viewport };
type Point = { clientX: number; clientY: number };

export type Selecting = {
  selection?: Selection;
  select(selection?: Selection): void;
  /** Scrolls as little as brings a cell into sight. */
  show(place: Place): void;
  /** Tells whether the key is one that moves. */
  move(stroke: Stroke): boolean;
  /** Starts at the first cell in sight. */
  begin(): void;
  onMouseDown(event: MouseEvent): void;
};

/** The selected cells, and how the keys and the mouse change them. */
export function useSelection(dataset: string, listing: string, { count, edges, gutter, view }: Layout): Selecting {
  const columns = edges.length - 1;
  // A place in the header outlasts a sort, so that the next Enter sorts by the same column.
  const [inHeader, setInHeader] = useStateFor<Selection>(dataset);
  const [inBody, setInBody] = useStateFor<Selection>(listing);
  const kept = inBody ?? inHeader;
  const exists = ({ row, column }: Place): boolean => row < count && column < columns;
  const selection = kept && exists(kept.anchor) && exists(kept.head) ? kept : undefined;

  const select = (next?: Selection): void => {
    setInHeader(next?.anchor.row === headerRow ? next : undefined);
    setInBody(next?.anchor.row === headerRow ? undefined : next);
  };
  const showRow = (row: number): void => {
    if (row !== headerRow) view.setTop(showing(view.top, view.height, row * rowHeight, (row + 1) * rowHeight));
  };
  const show = ({ row, column }: Place): void => {
    const room = (view.frame.current?.clientWidth ?? 0) - gutter;
    showRow(row);
    view.setLeft(showing(view.left, room, edges[column] ?? 0, edges[column + 1] ?? 0));
  };
  const firstInSight = (): Selection =>
    only({ row: Math.min(count - 1, Math.ceil(view.top / rowHeight)), column: columnAt(view.left, edges) });

  const move = (stroke: Stroke): boolean => {
    const page = Math.max(1, Math.floor(view.height / rowHeight));
    const next = moved(selection ?? firstInSight(), stroke, { rows: count, columns, page });
    if (!next) return false;
    const target = !selection && stroke.key.startsWith("Arrow") && !stroke.control ? firstInSight() : next;
    select(target);
    show(target.head);
    return true;
  };

  /** Goes by geometry, since a drag reaches cells that are not drawn. */
  const under = ({ clientX, clientY }: Point): Place & { inGutter: boolean } => {
    const box = (view.frame.current as HTMLElement).getBoundingClientRect();
    const [x, y] = [clientX - box.left - gutter, clientY - box.top - headerHeight];
    const row = clamp(Math.floor((view.top + y) / rowHeight), 0, count - 1);
    return { row, column: columnAt(view.left + x, edges), inGutter: x < 0 };
  };
  const [drag, setDrag] = useState<{ anchor: Place; byRow: boolean }>();
  const reach = (anchor: Place, head: Place, byRow: boolean): void =>
    select(byRow ? wholeRows(anchor.row, head.row, columns) : { anchor, head });

  const onMouseDown = (event: MouseEvent): void => {
    const { inGutter, ...place } = under(event);
    const spans = selection && spansOf(selection);
    // A right click within the selection is for its menu.
    if (event.button !== 0 && spans && holds(spans.rows, place.row) && holds(spans.columns, place.column)) return;
    const anchor = event.shiftKey && selection && selection.anchor.row !== headerRow ? selection.anchor : place;
    reach(anchor, place, inGutter);
    if (event.button === 0) setDrag({ anchor, byRow: inGutter });
  };

  const pointer = useRef<Point>(undefined);
  const onDrag = useEffectEvent((scrolling: boolean): void => {
    if (!drag || !pointer.current) return;
    const { row, column } = under(pointer.current);
    if (row !== selection?.head.row || (!drag.byRow && column !== selection.head.column)) {
      reach(drag.anchor, { row, column }, drag.byRow);
    }
    if (!scrolling) return;
    showRow(row);
    const x = pointer.current.clientX - (view.frame.current?.getBoundingClientRect().left ?? 0);
    if (!drag.byRow) view.frame.current?.scrollBy(x - clamp(x, gutter, view.width - rowHeight), 0);
  });
  useEffect(() => {
    if (!drag) return;
    const done = new AbortController();
    const follow = (event: Point): void => {
      pointer.current = event;
      onDrag(false);
    };
    addEventListener("mousemove", follow, done);
    for (const type of ["mouseup", "contextmenu", "blur"]) addEventListener(type, () => setDrag(undefined), done);
    // A pointer that rests beyond an edge keeps scrolling.
    const timer = setInterval(() => onDrag(true), 50);
    return () => {
      done.abort();
      clearInterval(timer);
      pointer.current = undefined;
    };
  }, [drag]);

  return { selection, select, show, move, begin: () => select(firstInSight()), onMouseDown };
}
