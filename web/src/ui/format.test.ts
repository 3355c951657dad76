import { expect, test } from "vitest";
import { bytes, isNumeric, share, typeName } from "./format";

test("a part never looks like none or like all", () => {
  const parts = [0, 1, 100, 33_333, 99_900, 99_999, 100_000];
  expect(parts.map((part) => share(part, 100_000))).toEqual(["0%", "<0.1%", "0.1%", "33.3%", "99.9%", ">99.9%", "100%"]);
  expect(share(0, 0)).toBe("0%");
});

test("sizes have their usual units", () => {
  expect([1, 999, 1500, 2e6, 3e9, 4e12].map(bytes)).toEqual(["1 byte", "999 bytes", "1.5KB", "2MB", "3GB", "4TB"]);
});

test("a type is named briefly, and a list of numbers is no number", () => {
  expect(["TIMESTAMP WITH TIME ZONE", "ENUM('A')"].map(typeName)).toEqual(["timestamptz", "enum('A')"]);
  expect(["UBIGINT", "DECIMAL(38,2)", "INTEGER[]", "DECIMAL(4,1)[]"].map(isNumeric)).toEqual([true, true, false, false]);
});
