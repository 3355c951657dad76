import { count } from "../ui/format";
import { measureName } from "./describe";
import type { Item, Sheet, Tip } from "./drawing";
import { compact, exact, numberOf } from "./numbers";
import { fitted, widthOf } from "./text";

const longest = 13;

/** Every digit if there are few, and else a rounding that says it is one. */
export function readable(text: string | undefined): string {
  const [whole, number] = [exact(text), numberOf(text)];
  if (whole.length <= longest || number === undefined) return whole;
  const rounded =
    Math.abs(number) >= 100 && Math.abs(number) < 1e9 ? exact(String(Number(number.toFixed(2)))) : compact(number, 5);
  return `≈${rounded}`;
}

/** The value over all rows, in the largest type that fits. */
export function bigNumber({ figure, theme }: Sheet, room: number, largest: number): Item {
  const text = readable(figure.total);
  const width = widthOf(text, theme, { fontSize: largest, fontWeight: 600 });
  const fontSize = Math.max(10, Math.floor(largest * Math.min(1, room / width)));
  return { text, fontSize, fontWeight: 600, ...(figure.total === undefined && { fontStyle: "italic", fill: theme.quiet }) };
}

export const scope = ({ chart, figure }: Sheet): string =>
  chart.value?.column
    ? `${measureName(chart.value)}, over ${figure.rows === 1 ? "" : "all "}${count(figure.rows, "row")}`
    : "Count of all rows";

/** Shrinks before it cuts, since it may hold a number. */
export const line = (text: string, room: number, { theme }: Sheet, style?: Item): Item => {
  const fontSize = [13, 12, 11].find((fontSize) => widthOf(text, theme, { ...style, fontSize }) <= room) ?? 10;
  const own = { fontSize, fill: theme.quiet, ...style };
  return { ...own, text: fitted(text, room, theme, own) };
};

export const totalTip = ({ chart, figure }: Sheet): Tip => ({
  title: { text: "All rows" },
  rows: [{ name: { text: measureName(chart.value) }, value: exact(figure.total) }],
});
