import { expect, test } from "vitest";
import { toCsv } from "./csv";

const csv = (cell: string | null, type = "VARCHAR", name = "a") => toCsv({ columns: [{ name, type }], rows: [[cell]], clip: 8 });

test.each([
  [null, ""],
  ["", '""'],
  ['a,"b"', '"a,""b"""'],
  ["a\nb", '"a\nb"'],
  ["a;=1", '"a;=1"'],
  ["=1+1", "'=1+1"],
  ["-1", "'-1"],
  ["+1", "'+1"],
  ["@a", "'@a"],
  ["\t=1", `"'\t=1"`],
])("the text %j is written as %j", (cell, written) => {
  expect(csv(cell)).toBe(`\ufeffa\r\n${written}\r\n`);
});

test("a negative number is no formula, but its column's name may be", () => {
  expect(csv("-1.5", "DECIMAL(4,1)", "=a")).toBe("\ufeff'=a\r\n-1.5\r\n");
});

test("a cell that the preview has cut short is refused, counting in characters", () => {
  expect(() => csv("x".repeat(9))).toThrow("Add an export node");
  expect(csv("😀".repeat(8))).toContain("😀".repeat(8));
});
