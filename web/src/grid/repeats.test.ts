import { expect, test } from "vitest";
import { repeatsIn } from "./repeats";

test("a label repeats only within the same outer labels", () => {
  expect(repeatsIn(["north", "tea", "1"], ["north", "rice", "1"], 2, 9)).toBe(1);
  expect(repeatsIn(["south", "tea", "1"], ["north", "tea", "1"], 2, 9)).toBe(0);
  expect(repeatsIn(["north", "tea", "1"], ["north", "tea", "1"], 2, 9)).toBe(2);
  expect(repeatsIn(["north"], undefined, 1, 9)).toBe(0);
});

test("NULL repeats NULL but not empty text, and a cut label never repeats", () => {
  expect(repeatsIn([null], [null], 1, 9)).toBe(1);
  expect(repeatsIn([""], [null], 1, 9)).toBe(0);
  expect(repeatsIn(["abcd"], ["abcd"], 1, 3)).toBe(0);
});
