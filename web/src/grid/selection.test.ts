import { expect, test } from "vitest";
import { moved, only, spansOf } from "./selection";

/** Presses keys from row 5 and column 2, and gives the anchor and the head. */
function after(keys: string, rows = 100): string {
  let selection = only({ row: Math.min(5, rows - 1), column: 2 });
  for (const chord of keys.split(" ")) {
    const stroke = { key: chord.replace(/.*\+/, ""), control: chord.includes("Ctrl"), shift: chord.includes("Shift") };
    selection = moved(selection, stroke, { rows, columns: 4, page: 10 }) ?? selection;
  }
  return [selection.anchor, selection.head].map(({ row, column }) => `${row},${column}`).join(" ");
}

test.each([
  ["ArrowDown ArrowLeft", "6,1 6,1"],
  ["ArrowRight ArrowRight", "5,3 5,3"],
  ["Home", "5,0 5,0"],
  ["End PageDown", "15,3 15,3"],
  ["PageUp", "0,2 0,2"],
  ["Ctrl+ArrowUp", "0,2 0,2"],
  ["Ctrl+End ArrowDown", "99,3 99,3"],
  ["Ctrl+Home", "0,0 0,0"],
  ["Shift+ArrowDown Shift+ArrowDown Shift+Home", "5,2 7,0"],
  ["Ctrl+Shift+End", "5,2 99,3"],
  ["Shift+PageDown ArrowUp", "4,2 4,2"],
  ["PageUp ArrowUp ArrowUp ArrowLeft", "-1,1 -1,1"],
  ["PageUp Shift+ArrowUp", "0,2 0,2"],
  ["PageUp ArrowUp Shift+ArrowDown", "0,2 0,2"],
])("%s selects %s", (keys, expected) => expect(after(keys)).toBe(expected));

test("with no rows the keys stay in the header", () => expect(after("ArrowDown Ctrl+End", 0)).toBe("-1,3 -1,3"));

test("other keys are left alone", () => {
  expect(moved(only({ row: 0, column: 0 }), { key: "Tab" }, { rows: 1, columns: 1, page: 1 })).toBeUndefined();
});

test("a range may be drawn in any direction", () => {
  expect(spansOf({ anchor: { row: 7, column: 1 }, head: { row: 2, column: 3 } })).toEqual({
    rows: { first: 2, last: 7 },
    columns: { first: 1, last: 3 },
  });
});
