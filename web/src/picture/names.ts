import type { ChartFigure, ChartLabel } from "../api/schema";
import { periodName, timeOf } from "./dates";

/** What a label reads as. A stand-in is our word and not the data's, and is set in italics. */
export type Name = { text: string; standIn?: boolean; other?: boolean };

const longest = 300;

/** Shows line breaks and other control characters, which a line of text would hide and XML would refuse. */
export const visible = (text: string): string =>
  text
    .toWellFormed()
    .replace(/[\p{Cc}\ufffe\uffff]/gu, (mark) =>
      mark === "\n" ? "↵" : mark < " " ? String.fromCharCode(0x2400 + mark.charCodeAt(0)) : "\ufffd",
    );

const standIn = ({ text, other }: ChartLabel): string | undefined =>
  other ? "Other" : text === undefined ? "NULL" : text === "" ? "empty" : undefined;

/** Text is quoted where it would pass for a stand-in, or where a space would go unseen. */
export function namesOf(labels: ChartLabel[], taken: string[] = []): Name[] {
  const words = new Set([...taken, "NULL", ...labels.map(standIn)]);
  return labels.map((label) => {
    const word = standIn(label);
    if (word) return { text: word, standIn: true, other: label.other };
    const whole = label.text ?? "";
    const text = visible(whole.length > longest ? `${whole.slice(0, longest)}…` : whole);
    return { text: words.has(text) || /^\s|\s$|\s\s/.test(text) ? `“${text.replaceAll(" ", "·")}”` : text };
  });
}

export function categoryNames({ categories, axis, period }: ChartFigure, taken?: string[]): Name[] {
  const dated = axis === "date" || (axis === "timestamp" && period);
  // Of thousands of dates, few are ever spelled.
  const asDate = ({ text }: Name): Name => ({
    get text() {
      const time = timeOf(text);
      return time === undefined ? text : periodName(time, period);
    },
  });
  return namesOf(categories, taken).map((name) => (dated && !name.standIn ? asDate(name) : name));
}

/** A name with no axis beside it must say that it is a week. */
export const inFull = (name: Name, { period }: ChartFigure): Name =>
  period === "week" && !name.standIn ? { text: `Week of ${name.text}` } : name;
