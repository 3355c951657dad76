/** Where a value lies. NULL, NaN and the infinities lie nowhere. */
export function numberOf(text: string | undefined): number | undefined {
  const number = text ? Number(text) : Number.NaN;
  return Number.isFinite(number) ? number : undefined;
}

/** Groups the thousands in the text itself, since a double would lose digits. */
export const exact = (text: string | undefined): string =>
  text?.replace(/^(-?)(\d+)(?=\.\d*$|$)/, (_, sign, whole) => sign + whole.replace(/\B(?=(\d{3})+$)/g, ",")) ?? "NULL";

const units = ["", "k", "M", "B", "T"];

/** Rounds to some significant digits, as in 12.3k. */
export function compact(number: number, digits = 3): string {
  const rounded = Number(number.toPrecision(digits));
  const size = Math.abs(rounded);
  if (size >= 1e15 || (size > 0 && size < 1e-4)) return rounded.toExponential().replace("+", "");
  const unit = units.findLastIndex((_, power) => power === 0 || size >= 1000 ** power);
  return `${Number((rounded / 1000 ** unit).toPrecision(digits))}${units[unit]}`;
}

/** A value beside its mark. Four digits are no longer than 2.65k, and may be a year. */
export const brief = (number: number): string =>
  Number.isInteger(number) && Math.abs(number) < 10_000 ? String(number) : compact(number);

export const signed = (text: string): string => (Number.parseFloat(text) > 0 ? `+${text}` : text);

/** Labels an axis, and never rounds a tick. */
export function tickLabels(ticks: number[]): string[] {
  if (ticks.every((tick) => Number.isInteger(tick) && tick >= 1000 && tick < 3000)) return ticks.map(String);
  const short = ticks.every((tick) => Number(tick.toPrecision(4)) === tick);
  return ticks.map((tick) => (short ? compact(tick, 4) : exact(String(tick))));
}

/** The least and the greatest, or zeros if there are none. */
export function extent(values: (number | undefined)[]): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value === undefined) continue;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return low > high ? [0, 0] : [low, high];
}

export const sum = (values: (number | undefined)[]): number => values.reduce<number>((total, value) => total + (value ?? 0), 0);
