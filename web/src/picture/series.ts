import type { ChartMeasure, ChartPoint } from "../api/schema";
import { share } from "../ui/format";
import { measureName } from "./describe";
import type { Sheet, Tip } from "./drawing";
import { inFull, type Name, namesOf } from "./names";
import { exact, numberOf } from "./numbers";
import type { Theme } from "./theme";

/** Its points and values have the indexes of the categories, with holes. */
export type Series = { name: Name; colour: string; points: (ChartPoint | undefined)[]; values: (number | undefined)[] };

export const colourOf = (index: number, theme: Theme, name?: Name): string =>
  (!name?.other && theme.series[index]) || theme.other;

export const adds = (measure?: ChartMeasure): boolean => ["count", "sum"].includes(measure?.function ?? "count");

/** A figure that is not split has one series, named after its measure. */
export function seriesOf({ chart, figure, theme }: Sheet): Series[] {
  const names = figure.series.length > 0 ? namesOf(figure.series) : [{ text: measureName(chart.value) }];
  const points = names.map(() => new Array<ChartPoint | undefined>(Math.max(1, figure.categories.length)).fill(undefined));
  for (const point of figure.points) points[point.series]?.splice(point.category, 1, point);
  return names.map((name, i) => {
    const own = points[i] ?? [];
    return { name, colour: colourOf(i, theme, name), points: own, values: own.map((point) => numberOf(point?.value)) };
  });
}

/** Where each value starts and ends, by series and category. Negatives pile downwards from zero. */
export function stack(values: (number | undefined)[][]): [number, number][][] {
  const [above, below]: [number[], number[]] = [[], []];
  return values.map((own) =>
    own.map((value = 0, i) => {
      const pile = value < 0 ? below : above;
      const from = pile[i] ?? 0;
      pile[i] = from + value;
      return [from, from + value];
    }),
  );
}

export const titleOf = ({ figure }: Sheet, name?: Name): Name | undefined => name && inFull(name, figure);

/** Lists every series at one category. */
export const tipAt = (sheet: Sheet, names: Name[], series: Series[], category: number): Tip => ({
  title: titleOf(sheet, names[category]),
  rows: series.map(({ name, colour, points }) => {
    const point = points[category];
    return { name, colour, value: point ? exact(point.value) : "no rows" };
  }),
});

type Pair = Pick<Series, "points" | "values"> & { seconds: Series["values"] };

/** Both measures of a figure that is not split. */
export function pairOf(sheet: Sheet): Pair {
  const { points = [], values = [] } = seriesOf(sheet)[0] ?? {};
  return { points, values, seconds: points.map((point) => numberOf(point?.second)) };
}

export const valueTip = (sheet: Sheet, name?: Name, point?: ChartPoint, colour?: string): Tip => ({
  title: titleOf(sheet, name),
  rows: [{ name: { text: measureName(sheet.chart.value) }, value: exact(point?.value), colour }],
});

export function pairTip(sheet: Sheet, name?: Name, point?: ChartPoint, colours: readonly string[] = []): Tip {
  const tip = valueTip(sheet, name, point, colours[0]);
  tip.rows.push({ name: { text: measureName(sheet.chart.second) }, value: exact(point?.second), colour: colours[1] });
  return tip;
}

export const shareTip = (
  sheet: Sheet,
  name: Name | undefined,
  point: ChartPoint | undefined,
  whole: number,
  series?: Series,
): Tip => ({
  title: titleOf(sheet, name),
  rows: [
    { name: series?.name ?? { text: measureName(sheet.chart.value) }, value: exact(point?.value), colour: series?.colour },
    { name: { text: "Share of what is drawn" }, value: share(numberOf(point?.value) ?? 0, whole) },
  ],
});
