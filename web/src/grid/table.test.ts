import { expect, test } from "vitest";
import { cycled, isClipped } from "./table";

const [a, b, aDown] = [{ column: "a" }, { column: "b" }, { column: "a", descending: true }];

test("a click cycles one column and drops the others", () => {
  expect(cycled([b], "a", false)).toEqual([a]);
  expect(cycled([b, a], "a", false)).toEqual([aDown]);
  expect(cycled([aDown], "a", false)).toEqual([]);
});

test("adding keeps the others and their ranks", () => {
  expect(cycled([a], "b", true)).toEqual([a, b]);
  expect(cycled([a, b], "a", true)).toEqual([aDown, b]);
  expect(cycled([aDown, b], "a", true)).toEqual([b]);
});

test("a cut is counted in code points", () => {
  expect(["😀😀", "😀😀a", null].map((cell) => isClipped(cell, 2))).toEqual([false, true, false]);
});
