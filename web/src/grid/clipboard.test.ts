import { expect, test } from "vitest";
import { textOf } from "./clipboard";
import { only, wholeRows } from "./selection";

const rows = [
  ["-12345678901234567890.10", "=1+1"],
  [null, 'a\t"b"'],
  ["3", "-x\r\ny"],
  ["4", " a, b "],
];
const source = {
  columns: [
    { name: "amount", type: "DECIMAL(38,2)" },
    { name: "@note", type: "VARCHAR" },
  ],
  inFull: async (first: number, last: number) => rows.slice(first, last + 1),
};

test("one cell is its exact text", async () => {
  for (const [row, cells] of rows.entries()) {
    for (const [column, cell] of cells.entries()) expect(await textOf(only({ row, column }), source, false)).toBe(cell ?? "");
  }
});

test("several cells are quoted and guarded for a spreadsheet", async () => {
  expect(await textOf(wholeRows(3, 0, 2), source, false)).toBe(
    `-12345678901234567890.10\t'=1+1\n\t"a\t""b"""\n3\t"'-x\r\ny"\n4\t a, b `,
  );
});

test("the names are those of the selected columns", async () => {
  expect(await textOf(only({ row: 0, column: 1 }), source, true)).toBe("'@note\n'=1+1");
});

test("too many rows are refused, and so are fewer than were selected", async () => {
  await expect(textOf(wholeRows(0, 10_000, 2), source, false)).rejects.toThrow(/10,000 rows.*Download/);
  await expect(textOf(wholeRows(0, 9_999, 2), source, false)).rejects.toThrow("no longer there");
});
