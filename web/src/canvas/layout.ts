import type { PresentPoint } from "../api/schema";
import type { Positions } from "../state/document";

export const card = { width: 200, height: 50 };
const gap = { x: 16, y: 40 };
const pitch = { x: card.width + gap.x, y: card.height + gap.y };

export type Vertex = { id: string; reads: string[] };

/**
 * Lays a pipe out down the page, like its YAML. Each vertex must come after those that it reads.
 * The longest way on from a node stays in its column, so the main line is straight and the rest stands beside it.
 */
export function arrange(vertices: Vertex[]): Positions {
  const cells = new Map(vertices.map(({ id, reads }): [string, Cell] => [id, { reads, row: 0, column: 0, below: 0 }]));
  const inputs = (cell: Cell): Cell[] => cell.reads.flatMap((id) => cells.get(id) ?? []);
  const all = [...cells.values()];
  for (const cell of all) cell.row = Math.max(-1, ...inputs(cell).map(({ row }) => row)) + 1;
  const firstReader = new Map<Cell, number>();
  for (const cell of all.toReversed()) {
    if (cell.reads.length === 0) cell.row = (firstReader.get(cell) ?? 1) - 1;
    for (const [i, input] of inputs(cell).entries()) {
      firstReader.set(input, Math.min(firstReader.get(input) ?? Infinity, cell.row));
      if (i === 0 && cell.below + 1 >= input.below) Object.assign(input, { below: cell.below + 1, heir: cell });
    }
  }
  const heirs = new Set(all.map(({ heir }) => heir));
  // Each line of heirs takes the nearest column that is free on all of its rows, the longest line first.
  // Tables that only join in stand on the left, which leaves the right to rejects and branches.
  const columns = new Map<number, [number, number][]>();
  for (const head of all.filter((cell) => !heirs.has(cell)).sort((a, b) => b.below - a.below)) {
    const line = [head];
    for (let { heir } = head; heir; heir = heir.heir) line.push(heir);
    const rows: [number, number] = [head.row, (line.at(-1) as Cell).row];
    const step = head.reads.length === 0 && !head.heir ? -1 : 1;
    let column = inputs(head)[0]?.column ?? 0;
    while (columns.get(column)?.some(([from, to]) => from <= rows[1] && rows[0] <= to)) column += step;
    columns.set(column, [...(columns.get(column) ?? []), rows]);
    for (const cell of line) cell.column = column;
  }
  return Object.fromEntries([...cells].map(([id, { row, column }]) => [id, { x: column * pitch.x, y: row * pitch.y }]));
}

/** `below` is the length of the longest way on, which leads through `heir`. */
type Cell = { reads: string[]; row: number; column: number; below: number; heir?: Cell };

/** The first spot, from `wish` rightwards, that no node covers. */
function freeSpot(wish: PresentPoint, taken: PresentPoint[]): PresentPoint {
  const spot = { x: Math.round(wish.x), y: Math.round(wish.y) };
  while (taken.some(({ x, y }) => Math.abs(x - spot.x) < card.width + 8 && Math.abs(y - spot.y) < card.height + 8))
    spot.x += pitch.x;
  return spot;
}

/** Finds a spot for each vertex that has none, and moves no other. */
export function place(vertices: Vertex[], known: Positions): Positions {
  const missing = vertices.filter(({ id }) => !Object.hasOwn(known, id));
  if (missing.length === 0) return known;
  if (missing.length > 1 && missing.length > vertices.length * 0.8) return arrange(vertices);
  const spots = new Map(vertices.filter(({ id }) => Object.hasOwn(known, id)).map(({ id }) => [id, known[id] as PresentPoint]));
  for (const { id, reads } of missing) {
    const input = reads.map((other) => spots.get(other)).findLast(Boolean);
    const reader = spots.get(vertices.find((other) => other.reads.includes(id) && spots.has(other.id))?.id ?? "");
    const wish = input ? { x: input.x, y: input.y + pitch.y } : reader ? { x: reader.x, y: reader.y - pitch.y } : { x: 0, y: 0 };
    spots.set(id, freeSpot(wish, [...spots.values()]));
  }
  return { ...known, ...Object.fromEntries(spots) };
}
