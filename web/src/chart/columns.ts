import type { ChartMeasure, TabularColumn } from "../api/schema";
import { isNumeric } from "../ui/format";

/** What a column is likely to be, to judge by its type and name. An amount can be summed, and a level only averaged. */
export type Role = "date" | "period" | "category" | "text" | "identifier" | "amount" | "level" | "other";

export const isDate = (type = ""): boolean => /^(DATE|TIMESTAMP[\w ]*)$/.test(type);

const wordsOf = (name: string): string =>
  name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .replace(/[^\p{L}\d%]+/gu, " ")
    .trim();

const identifier = /\b(id|uuid|guid|code|zip|postcode|sku|no|nr|phone|line|index|rank)$|(key|number)$|^id\b/;
const period = /(?<!\b(per|this|last) )\b(year|quarter|month|week|day|hour|date|period)$/;
const level =
  /%|\b(pct|percent|percentage|rate|ratio|share|avg|average|mean|median|min|max|per|price|score|rating|age|discount|temperature|lat|latitude|lon|lng|longitude)\b/;
const headline = /\b(revenue|sales|amount|total|profit|margin|value)\b/;
const category = /(category|region|country|status|type|kind|channel|segment|group|class|state|city|department|flag|mode)$/;
const prose = /(comment|description|note|notes|address|email|url|text)$/;

export function roleOf({ name, type }: TabularColumn): Role {
  const words = wordsOf(name);
  if (isDate(type)) return "date";
  if (type === "BOOLEAN" || /^ENUM\(.*\)$/.test(type)) return "category";
  if (type !== "VARCHAR" && !isNumeric(type)) return type === "UUID" ? "identifier" : "other";
  if (period.test(words)) return "period";
  if (identifier.test(words)) return "identifier";
  if (type === "VARCHAR") return category.test(words) ? "category" : prose.test(words) ? "other" : "text";
  return level.test(words) ? "level" : "amount";
}

/** The columns that have one of the roles, in the order of the roles. */
export const withRoles = (columns: TabularColumn[], ...roles: Role[]): TabularColumn[] =>
  roles.flatMap((role) => columns.filter((column) => roleOf(column) === role));

/** What is worth measuring, best first. The last is the count of rows, which is always to be had. */
export function measuresOf(columns: TabularColumn[]): ChartMeasure[] {
  const leads = ({ name }: TabularColumn): number => Number(headline.test(wordsOf(name)));
  const amounts = withRoles(columns, "amount").sort((a, b) => leads(b) - leads(a));
  return [
    ...amounts.map(({ name }) => ({ function: "sum" as const, column: name })),
    ...withRoles(columns, "level").map(({ name }) => ({ function: "average" as const, column: name })),
    { function: "count" },
  ];
}

/** The engine ignores the case of a name. */
export const columnNamed = (columns: TabularColumn[], name?: string): TabularColumn | undefined =>
  columns.find((column) => column.name.toLowerCase() === name?.toLowerCase());
