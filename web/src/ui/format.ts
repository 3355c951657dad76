export const grouped: (n: number) => string = new Intl.NumberFormat("en").format;

export const count = (n: number, noun: string): string => `${grouped(n)} ${noun}${n === 1 ? "" : "s"}`;

/** Rounding never makes a part look like none or like all. */
export function share(part: number, whole: number): string {
  if (part === 0 || part === whole) return part === 0 ? "0%" : "100%";
  const percent = (100 * part) / whole;
  return percent < 0.1 ? "<0.1%" : percent > 99.9 ? ">99.9%" : `${percent.toFixed(1)}%`;
}

export const bytes = (n: number): string =>
  n < 1000
    ? count(n, "byte")
    : new Intl.NumberFormat("en", { notation: "compact", style: "unit", unit: "byte", unitDisplay: "narrow" })
        .format(n)
        .replace("BB", "GB");

export function duration(seconds: number | null): string {
  if (seconds === null) return "";
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  return seconds < 60 ? `${seconds.toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

export const moment = (time: string): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
export const clock = (time: string): string => new Date(time).toLocaleTimeString(undefined, { hourCycle: "h23" });

/** Turns a setting's key, such as order_by, into its label. */
export const label = (key: string): string =>
  key === "sql" || key === "bom" ? key.toUpperCase() : key.charAt(0).toUpperCase() + key.slice(1).replaceAll("_", " ");

/** Starts a message with a capital, unless it starts with a path. */
export const sentence = (message: string): string => message.replace(/^[a-z](?=[a-z]*[ ,])/, (letter) => letter.toUpperCase());

/** Makes a whole sentence of a message. */
export const stopped = (text: string): string => sentence(text).replace(/(?<![.?])$/, ".");

/** Drops the Markdown links that the specs have for the manual. */
export const plain = (doc = ""): string => doc.replace(/[;,] see \[.*?\]\(.*?\)/g, "").replace(/\[(.*?)\]\(.*?\)/g, "$1");

export const typeName = (type: string): string =>
  type
    .replace(/^STRUCT\("value" .*?, (\w+)_state .*\)$/, "$1 state")
    .replace(" WITH TIME ZONE", "TZ")
    .replace(/^[A-Z]+/, (word) => word.toLowerCase());
export const isNumeric = (type: string): boolean =>
  /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|BIGNUM|DOUBLE|FLOAT|DECIMAL\(.*\))$/.test(type);

export const classes = (...names: (string | false | undefined)[]): string => names.filter(Boolean).join(" ");
