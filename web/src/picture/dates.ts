// A time here is a wall-clock value held as if it were UTC, so that the browser's zone never moves it.

const months = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
export const day = 86_400_000;

/** Reads ISO text and ignores its offset. It gives nothing for infinity, or a year outside 1 to 9999. */
export function timeOf(text: string): number | undefined {
  const [, date, clock = "00:00"] = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d[\d:.]*)(?:Z|[+-][\d:]+)?)?$/.exec(text) ?? [];
  return date ? Date.parse(`${date}T${clock}Z`) : undefined;
}

export function periodName(time: number, period?: string): string {
  const date = new Date(time);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
  if (period === "year") return String(year);
  if (period === "quarter") return `Q${Math.floor(month / 3) + 1} ${year}`;
  return `${period === "month" ? "" : `${date.getUTCDate()} `}${months[month]} ${year}`;
}

/** The most days that a period can have. */
export const periodDays: Record<string, number> = { day: 1, week: 7, month: 31, quarter: 92, year: 366 };

type Step = { length: number; months?: number; period?: string };
const minutes = [1 / 60, 1 / 12, 1 / 4, 1, 5, 15, 30, 60, 180, 360, 720];
const steps: Step[] = [
  ...minutes.map((n) => ({ length: Math.round(n * 60_000) })),
  ...[1, 2, 7, 14].map((n) => ({ length: n * day, period: "day" })),
  ...[1, 2, 3, 6].map((n) => ({ length: n * 31 * day, months: n, period: "month" })),
  ...[1, 2, 5, 10, 20, 50, 100, 500, 2000].map((n) => ({ length: n * 366 * day, months: n * 12, period: "year" })),
];
const monday = 4 * day;

/** About `most` round times or fewer, and none finer than the period. */
export function timeTicks(from: number, to: number, most: number, period?: string): { value: number; text: string }[] {
  const least = Math.max((to - from) / most, (periodDays[period ?? ""] ?? 0) * day);
  const step = steps.find(({ length }) => length >= least);
  if (!step) return [];
  const times: number[] = [];
  if (step.months) {
    const start = (month: number): number => new Date(0).setUTCFullYear(0, month);
    for (let month = Math.floor((new Date(from).getUTCFullYear() * 12) / step.months) * step.months; start(month) <= to; ) {
      if (start(month) >= from) times.push(start(month));
      month += step.months;
    }
  } else {
    for (let n = Math.ceil((from - monday) / step.length); monday + n * step.length <= to; n++)
      times.push(monday + n * step.length);
  }
  return times.map((value, i) => {
    if (step.period)
      return { value, text: periodName(value, step.period === "month" && period === "quarter" ? period : step.period) };
    const clock = new Date(value).toISOString().slice(11, step.length < 60_000 ? 19 : 16);
    return { value, text: value % day === 0 ? periodName(value) : i === 0 ? `${periodName(value)} ${clock}` : clock };
  });
}
