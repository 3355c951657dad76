import { expect, test } from "vitest";
import type { PlanBox, PreviewDraft } from "../api/schema";
import { only, renamed, steady, vertices } from "./graph";

const node = (id: string, more: Partial<PlanBox> = {}): PlanBox => ({ id, name: id, role: "node", ...more });
const source = node("source:orders", { role: "source" });
const rejects = node("a.rejects", { role: "rejects", of: "a" });
const draft = (...boxes: PlanBox[]) =>
  ({ boxes, outline: { nodes: boxes.filter(({ role }) => role === "node").map(({ name }) => ({ name })) } }) as PreviewDraft;
const whole = draft(node("a", { reads: [source.id] }), rejects, node("b", { reads: [rejects.id] }), source);

test("tables come first, and rejects are part of their node", () => {
  expect(vertices(whole.boxes)).toEqual([
    { id: source.id, reads: [] },
    { id: "a", reads: [source.id] },
    { id: "b", reads: ["a"] },
  ]);
});

test("a half typed node keeps its edges, its source and its rejects", () => {
  const { boxes } = steady(whole, draft(node("a", { broken: true })));
  expect(boxes).toEqual([node("a", { broken: true, reads: [source.id] }), source, rejects]);
});

test("no edge is kept to a node that has gone", () => {
  expect(steady(whole, draft(node("b", { broken: true }))).boxes).toEqual([node("b", { broken: true, reads: [] })]);
});

test("text that is not YAML keeps the whole graph", () => {
  expect(steady(whole, { ...draft(), outline: undefined, text: "[" })).toEqual({ ...whole, text: "[" });
});

test("only one new name in the same place is a rename", () => {
  const after = (...names: string[]) => renamed(whole, draft(...names.map((name) => node(name))));
  expect(after("a", "c")).toEqual(["b", "c"]);
  expect([after("a", "b"), after("b", "a"), after("c"), after("a", "c", "b")].filter(Boolean)).toEqual([]);
});

test("positions are kept only for cards, whatever their names", () => {
  const spot = { x: 1, y: 2 };
  const cards = ["a", "constructor"].map((id) => ({ id, reads: [] }));
  expect(Object.entries(only({ a: spot, gone: spot }, cards))).toEqual([["a", spot]]);
});
