import { type Axis, across, bottomAxis, labelLine, ticksOf } from "./axes";
import { timeTicks } from "./dates";
import { type Box, type Layer, layer, type Sheet } from "./drawing";
import { columnLabels } from "./labels";
import type { Name } from "./names";
import { extent } from "./numbers";
import { placesOf, skips } from "./places";
import { named, texts } from "./text";

/** Where the categories lie along a line. */
export type Course = {
  xs: number[];
  /** Whether each category follows straight on the one before it. */
  joined: boolean[];
  /** Whether it lies outside the order, as NULL does. */
  apart: boolean[];
  labels: Layer[];
};

const slot = 56;

/** Numbers and times lie at their true distances, with NULL in a slot of its own at the end. Text is evenly spaced. */
export function courseAxis(
  sheet: Sheet,
  names: Name[],
  width: number,
): { depth: number; overhang: number; lay(box: Box): Course } {
  const { figure, theme } = sheet;
  const places = placesOf(figure);
  const placed = places.filter((place) => place !== undefined);
  if (placed.length < 2) {
    const { depth, overhang, draw } = columnLabels(names, width, sheet);
    const apart = figure.categories.map(({ text }) => text === undefined);
    const joined = apart.map((own, i) => i > 0 && !own);
    const xs = (box: Box): number[] => names.map((_, i) => box.x + ((i + 0.5) * box.width) / names.length);
    return { depth, overhang, lay: (box) => ({ xs: xs(box), joined, apart, labels: [draw(box)] }) };
  }
  const lay = (box: Box): Course => {
    const strays = places.flatMap((place, i) => (place === undefined ? [i] : []));
    const room = Math.min(slot, box.width / 2 / strays.length);
    const line = { ...box, x: box.x + 8, width: box.width - 16 - room * strays.length };
    const [low, high] = extent(placed);
    const period = figure.period ?? (figure.axis === "date" ? "day" : undefined);
    const ticks =
      figure.axis === "number"
        ? ticksOf(low, high, line.width / 90, placed.every(Number.isInteger))
        : timeTicks(low, high, line.width / 68, period);
    const ends = [low, high].map((value) => ({ value, text: names[places.indexOf(value)]?.text ?? "" }));
    const axis: Axis = { low, high, ticks: ticks.length > 1 ? ticks : ends };
    const at = across(axis, line);
    const xs = places.map((place, i) =>
      place === undefined ? box.x + box.width - (strays.length - strays.indexOf(i) - 0.5) * room : at(place),
    );
    const strayLabels = strays.map((i) => ({ x: xs[i], ...named(names[i] ?? { text: "" }, room, theme) }));
    return {
      xs,
      apart: places.map((place) => place === undefined),
      joined: places.map((place, i) => {
        const before = places[i - 1];
        return place !== undefined && before !== undefined && !skips(figure, before, place);
      }),
      labels: [
        ...bottomAxis(axis, line, { ...sheet, width: sheet.width - (strays.length && room * strays.length + 8) }, false),
        texts("x-labels", strayLabels, theme, { y: box.y + box.height + 13, align: "center" }),
      ],
    };
  };
  return { depth: labelLine, overhang: 0, lay };
}

/** The stretches of categories that have a value and follow on each other. */
export function runsOf({ joined }: Pick<Course, "joined">, ys: (number | undefined)[]): number[][] {
  const runs: number[][] = [];
  ys.forEach((y, i) => {
    if (y === undefined) return;
    if (joined[i] && ys[i - 1] !== undefined) runs.at(-1)?.push(i);
    else runs.push([i]);
  });
  return runs;
}

export const pathOf = (run: number[], xs: number[], ys: (number | undefined)[]): string =>
  run.map((i) => `${xs[i]?.toFixed(1)},${ys[i]?.toFixed(1)}`).join("L");

/** A series as a line. A gap is crossed by faint dots, and a point with no neighbour is marked. */
export function trace(course: Omit<Course, "labels">, ys: (number | undefined)[], colour: string): Layer[] {
  const { xs, apart } = course;
  const runs = runsOf(course, ys);
  const sparse = ((xs.at(-1) ?? 0) - (xs[0] ?? 0)) / xs.length > 14;
  const inOrder = runs.filter(([first = 0]) => !apart[first]);
  const solid = runs.filter((run) => run.length > 1).map((run) => `M${pathOf(run, xs, ys)}`);
  const gaps = inOrder.slice(1).map(([first = 0], i) => `M${pathOf([inOrder[i]?.at(-1) ?? 0, first], xs, ys)}`);
  const dots = runs.flatMap((run) => (sparse || run.length === 1 ? run : [])).map((i) => ({ x: xs[i], y: ys[i] }));
  const stroke = { stroke: colour, strokeJoin: "round", strokeCap: "round" };
  return [
    layer("path", "gaps", [gaps.length > 0 && { path: gaps.join("") }], { ...stroke, strokeWidth: 1, strokeDash: [1, 4] }),
    layer("path", "lines", [solid.length > 0 && { path: solid.join("") }], { ...stroke, strokeWidth: xs.length > 300 ? 1 : 2 }),
    layer("symbol", "dots", dots, { fill: colour, size: dots.length > 200 ? 10 : xs.length === 1 ? 64 : 30 }),
  ];
}

export const nearest = (distances: number[]): number => distances.indexOf(extent(distances)[0]);
