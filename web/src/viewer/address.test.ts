import { expect, test } from "vitest";
import type { View } from "../api/schema";
import { addressIn, urlOf } from "./address";

const read = (url: string) => addressIn(new URL(url, "http://localhost").search);

const view: View = {
  source: "a&b %41",
  params: { since: ["2025-01-01"] },
  fields: [{ name: "per unit", expression: "a % 2 + b -- #?" }],
  filters: [{ column: "é😀", operator: "in", values: ["", "a,b", " 100%25 "] }],
  pivot: { rows: ["a"], function: "count", hide_repeats: true },
  sort: [{ column: "a", descending: true }],
  tab: "chart",
  chart: { kind: "gauge", min: 0, value: { function: "count" } },
};
const saved = { folder: "Sales/Q1 & Q2", name: "50% #1", view };

test("settings survive the address", () => {
  expect(read(urlOf(view))).toEqual({ view });
  const spec = { ...view, chart: { spec: { mark: { tooltip: false }, encoding: {}, axis: null } } };
  expect(read(urlOf(spec))).toEqual({ view: spec });
});

test("the address holds only what differs from a plain source or the saved view", () => {
  expect(urlOf({ source: "orders", filters: [], params: {}, tab: "table" })).toBe("/viewer?source=orders");
  const shelf = { folder: saved.folder, name: saved.name };
  expect(read(urlOf(structuredClone(view), saved))).toEqual({ shelf });
  expect(read(urlOf({ source: view.source }, saved))).toEqual({ shelf, view: { source: view.source } });
});

test.each([
  '{"filters":[{"column":"a"',
  '{"filters":[{"column":"a","operator":"near"}]}',
  '{"filters":[{"column":"a","operator":"equals","values":[1]}]}',
  '{"filter":[]}',
  '{"fields":[{"name":"a"}]}',
  '{"pivot":null}',
  "[]",
])("the settings %s are reported as damaged", (settings) => {
  expect(addressIn(`?${new URLSearchParams({ source: "s", settings })}`)).toEqual({ view: { source: "s" }, damaged: true });
});
