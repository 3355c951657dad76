import { expect, test } from "vitest";
import type { View } from "../api/schema";
import { applied, type Draft, draftOf, gapsIn, placeIn, withOperator } from "./draft";

const plain: View = { source: "s" };
const sortAfter = (view: View, change: Partial<Draft>) =>
  applied({ ...draftOf(view), ...change }, view).sort?.map((key) => key.column);
const by = (...columns: string[]) => columns.map((column) => ({ column }));

test("half-filled settings are gaps, and empty text is a value", () => {
  const draft: Draft = {
    params: {},
    fields: [
      { name: " ", expression: "1" },
      { name: "a", expression: "" },
    ],
    filters: [
      { column: "a", operator: "equals", values: [""] },
      { column: "a", operator: "between", values: [undefined, "2"] },
      { column: "a", operator: "in", values: [] },
      { column: "a", operator: "is_null" },
      { column: "", operator: "is_null" },
    ],
    pivot: { function: "sum" },
    pivoting: true,
  };
  expect([...gapsIn(draft).keys()]).toEqual(["fields.0", "fields.1", "filters.1", "filters.2", "filters.4", "pivot"]);
  expect(gapsIn({ ...draftOf(plain), pivot: { function: "count" }, pivoting: true }).size).toBe(0);
});

test("a pivot that is off changes nothing", () => {
  expect(applied(draftOf(plain, { function: "sum", rows: ["a"] }), plain)).toBe(plain);
});

test("another operator keeps the values that it can take", () => {
  expect(withOperator({ column: "a", operator: "in", values: ["1", "2", "3"] }, "between").values).toEqual(["1", "2"]);
  expect(withOperator({ column: "a", operator: "between", values: [undefined, "2"] }, "in").values).toEqual(["2"]);
  expect(withOperator({ column: "a", operator: "equals", values: ["1"] }, "is_null").values).toEqual([]);
});

test("the sort loses the columns that a change may remove", () => {
  const computed: View = { ...plain, fields: [{ name: "f", expression: "1" }], sort: by("f", "a") };
  expect(sortAfter(computed, { fields: [] })).toEqual(["a"]);
  expect(sortAfter(computed, { pivoting: true, pivot: { function: "count", rows: ["f"] } })).toEqual(["f"]);

  const filters = [{ column: "a", operator: "is_null" as const }];
  const grouped: View = { ...plain, pivot: { function: "count", rows: ["a"] }, sort: by("count", "a") };
  expect(sortAfter(grouped, { filters })).toEqual(["count", "a"]);
  expect(sortAfter(grouped, { pivoting: false })).toEqual(["a"]);
  const spread: View = { ...plain, pivot: { function: "count", rows: ["a"], columns: ["b"] }, sort: by("2025", "a") };
  expect(sortAfter(spread, { filters })).toEqual(["a"]);
});

test("a problem follows its filter until that is edited", () => {
  const [first, second] = [
    { column: "a", operator: "is_null" },
    { column: "b", operator: "is_null" },
  ] as const;
  const view = { ...plain, filters: [first, second] };
  expect(placeIn({ ...draftOf(view), filters: [second] }, view, "filters.1")).toBe("filters.0");
  expect(placeIn({ ...draftOf(view), filters: [first, { ...second, column: "c" }] }, view, "filters.1")).toBeUndefined();
});
