const grouped = new Intl.NumberFormat("en");

export const count = (n: number, noun: string): string => `${grouped.format(n)} ${noun}${n === 1 ? "" : "s"}`;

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

/** Drops the Markdown links that the specs have for the manual. */
export const plain = (doc = ""): string => doc.replace(/[;,] see \[.*?\]\(.*?\)/g, "").replace(/\[(.*?)\]\(.*?\)/g, "$1");

export const typeName = (type: string): string =>
  type.replace(" WITH TIME ZONE", "TZ").replace(/^[A-Z]+/, (word) => word.toLowerCase());
export const isNumeric = (type: string): boolean =>
  /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|BIGNUM|DOUBLE|FLOAT|DECIMAL\(.*\))$/.test(type);

export const classes = (...names: (string | false | undefined)[]): string => names.filter(Boolean).join(" ");
