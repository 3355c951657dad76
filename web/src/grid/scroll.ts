import { clamp, type Span } from "./table";

export const rowHeight = 24;
export const headerHeight = 40;
/** Well under every browser's limit for an element, also when zoomed in. */
const tallest = 4_000_000;

/**
 * The rows, and the height in which they show under the header. A `top` counts pixels as if all rows were laid out.
 * It equals the element's scrollTop until they are too many; from then on the scrollbar is to scale.
 */
export type Extent = { count: number; height: number };

export const roomFor = (count: number): number => Math.min(tallest, count * rowHeight);
export const isScaled = (count: number): boolean => count * rowHeight > tallest;
export const lastTop = ({ count, height }: Extent): number => Math.max(0, count * rowHeight - height);

export function topAt(scrollTop: number, extent: Extent): number {
  if (!isScaled(extent.count)) return scrollTop;
  const range = tallest - extent.height;
  // On a zoomed page the scrollbar stops a fraction of a pixel short.
  return scrollTop >= range - 1 ? lastTop(extent) : Math.round((scrollTop / range) * lastTop(extent));
}

export function scrollTopAt(top: number, extent: Extent): number {
  if (!isScaled(extent.count) || top === 0) return top;
  const range = tallest - extent.height;
  // The scrollbar is at an end only when the rows are, or it could not be dragged there.
  return top >= lastTop(extent) ? range : clamp((top / lastTop(extent)) * range, 1, range - 2);
}

export const rowsInSight = (top: number, { count, height }: Extent): Span => ({
  first: Math.floor(top / rowHeight),
  last: Math.min(count, Math.ceil((top + height) / rowHeight)) - 1,
});

/** Where each column starts, and then where the last one ends. */
export function edgesOf(widths: number[]): number[] {
  let edge = 0;
  return [0, ...widths.map((width) => (edge += width))];
}

export function columnAt(x: number, edges: number[]): number {
  const after = edges.findIndex((edge) => edge > x);
  return after < 0 ? edges.length - 2 : Math.max(0, after - 1);
}

/** The offset nearest to this one at which a window shows start to end, or at least the start. */
export const showing = (offset: number, size: number, start: number, end: number): number =>
  Math.min(start, Math.max(offset, end - size));
