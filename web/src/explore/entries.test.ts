import { expect, test } from "vitest";
import type { Project } from "../api/schema";
import { byFolder, entriesOf, matches } from "./entries";

const project = {
  pipes: [{ name: "margin", file: "pipes/sales/margin.yaml", description: "By month", nodes: 1, shared_as: ["monthly"] }],
  sources: [
    { name: "orders", definition: "sources/raw/eu/orders.yaml", location: "data/orders.csv" },
    { name: "zips", definition: "data/zips.csv", location: "data/zips.csv" },
  ],
  tables: [] as Project["tables"],
} as Project;
const entries = entriesOf(project, [
  { folder: "Sales", name: "Thin", view: { source: "MONTHLY" } },
  { folder: "", name: "Old", view: { source: "gone" } },
]);

test("views, pipes and sources share folders in any letter case", () => {
  expect(byFolder(entries).map(([folder, held]) => [folder, ...held.map(({ name }) => name)])).toEqual([
    ["raw/eu", "orders"],
    ["Sales", "Thin", "margin"],
    ["", "Old", "zips"],
  ]);
});

test("a view whose source is gone has a problem", () => {
  expect(entries.filter(({ problem }) => problem).map(({ name }) => name)).toEqual(["Old"]);
});

test("a search needs every word", () => {
  expect(entries.filter((entry) => matches(entry, " monthly  BY ")).map(({ name }) => name)).toEqual(["margin"]);
});
