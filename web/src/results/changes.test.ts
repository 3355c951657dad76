import { expect, test } from "vitest";
import { columnChanges } from "./changes";

const columns = (...all: string[]) =>
  all.map((column) => column.split(" ")).map(([name = "", type = "INTEGER"]) => ({ name, type }));

test("added, removed and retyped columns are named", () => {
  expect(columnChanges(columns("a", "b", "c"), columns("c DOUBLE", "a", "d", "e"))).toEqual([
    "added d, e",
    "removed b",
    "retyped c from integer to double",
  ]);
});

test("another order is told only when nothing else has changed", () => {
  expect(columnChanges(columns("a", "b"), columns("a", "b"))).toEqual([]);
  expect(columnChanges(columns("a", "b"), columns("b", "a"))).toEqual(["reordered"]);
});
