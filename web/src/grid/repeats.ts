import { type Cells, isClipped } from "./table";

/** How many of a row's first cells, at most `labels`, only repeat the row above. Cut cells may differ beyond the cut. */
export function repeatsIn(cells: Cells | undefined, above: Cells | undefined, labels: number, clip: number): number {
  if (!cells || !above) return 0;
  let same = 0;
  while (same < labels && cells[same] === above[same] && !isClipped(cells[same] ?? null, clip)) same++;
  return same;
}
