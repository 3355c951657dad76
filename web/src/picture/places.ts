import type { ChartFigure } from "../api/schema";
import { day, periodDays, timeOf } from "./dates";
import { numberOf } from "./numbers";

/** Where each category lies on a line of numbers or times. Text, NULL and Other lie nowhere. */
export const placesOf = ({ categories, axis = "category" }: ChartFigure): (number | undefined)[] =>
  categories.map(({ text }) => (axis === "category" || !text ? undefined : axis === "number" ? numberOf(text) : timeOf(text)));

/** Reports whether whole periods lie between two places. */
export const skips = ({ period }: ChartFigure, from: number, to: number): boolean =>
  to - from > (periodDays[period ?? ""] ?? Infinity) * day;

/** Reports whether the categories follow each other so evenly that a reader can tell those with no label. */
export function isRegular(figure: ChartFigure): boolean {
  const places = placesOf(figure).filter((place) => place !== undefined);
  const gaps = places.slice(1).map((place, i) => place - (places[i] ?? 0));
  const [first = 0] = gaps;
  return first > 0 && gaps.every((gap) => Math.abs(gap - first) <= first / 8);
}
