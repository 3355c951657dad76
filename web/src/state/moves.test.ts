import { expect, test } from "vitest";
import { type Identities, moved, movesBetween } from "./moves";

const after = (...steps: [string, string?][]) => steps.reduce<Identities>((now, [name, to]) => moved(now, name, to), {});

test("renamings add up", () => {
  expect(movesBetween({}, after(["a", "b"], ["b", "c"]))).toMatchObject({ a: "c" });
  expect(movesBetween({}, after(["a", "t"], ["b", "a"], ["t", "b"]))).toMatchObject({ a: "b", b: "a" });
  expect(movesBetween({}, after(["constructor", "toString"]))).toMatchObject({ constructor: "toString" });
});

test("a node that gets its name back has not moved", () => {
  expect(movesBetween({}, after(["a", "b"], ["b", "a"]))).not.toHaveProperty("a");
  expect(movesBetween(after(), after())).toEqual({});
});

test("a deleted node is gone, whatever takes its name", () => {
  expect(movesBetween({}, after(["a"]))).toEqual({ a: "" });
  expect(movesBetween({}, after(["a"], ["b", "a"]))).toEqual({ a: "", b: "a" });
});

test("undo after a save moves a node back", () => {
  const saved = after(["a", "b"]);
  expect(movesBetween(saved, saved)).toEqual({});
  expect(movesBetween(saved, undefined)).toMatchObject({ b: "a" });
});
