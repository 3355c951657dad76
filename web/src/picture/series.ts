import type { ChartMeasure, ChartPoint } from "../api/schema";
import { measureName } from "./describe";
import type { Sheet, Tip } from "./drawing";
import { inFull, type Name, namesOf } from "./names";
import { exact, numberOf } from "./numbers";
import type { Theme } from "./theme";

/** Its points and values have the indexes of the categories, with holes. */
export type Series = { name: Name; colour: string; points: (ChartPoint | undefined)[]; values: (number | undefined)[] };

export const colourOf = (name: Name | undefined, index: number, theme: Theme): string =>
  (!name?.other && theme.series[index]) || theme.other;

export const adds = (measure?: ChartMeasure): boolean => ["count", "sum"].includes(measure?.function ?? "count");

/** A figure that is not split has one series, named after its measure. */
export function seriesOf({ chart, figure, theme }: Sheet): Series[] {
  const names = figure.series.length > 0 ? namesOf(figure.series) : [{ text: measureName(chart.value) }];
  const points = names.map(() => new Array<ChartPoint | undefined>(Math.max(1, figure.categories.length)).fill(undefined));
  for (const point of figure.points) points[point.series]?.splice(point.category, 1, point);
  return names.map((name, i) => {
    const own = points[i] ?? [];
    return { name, colour: colourOf(name, i, theme), points: own, values: own.map((point) => numberOf(point?.value)) };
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
