import { expect, test } from "vitest";
import type { EditValue } from "../api/schema";
import { fits, newRow, put, record, text, withName, withoutBlanks } from "./value";

const list = (...items: EditValue[]): EditValue => ({ shape: "list", items });

test("an entry is set where it stands, added at the end, or removed", () => {
  const [a, b, other] = [text("1"), text("2"), text("3")];
  expect(put(record({ a, b }), "a", other)).toEqual(record({ a: other, b }));
  expect(put(record({ a }), "b", b)).toEqual(record({ a, b }));
  expect(put(record({ a, b }), "a", undefined)).toEqual(record({ b }));
  expect(put(record({ a }), "absent", undefined)).toEqual(record({ a }));
});

test("an untouched row is left out, but not an empty text from the file", () => {
  const value = record({ nulls: list(text(""), newRow(text("")), text("-")) });
  expect(withoutBlanks(value)).toEqual(record({ nulls: list(text(""), text("-")) }));
});

test("a new row waits for its value, but one from the file can be renamed", () => {
  const items = [withName(newRow(text("")), "a"), withName(text(""), "b")];
  expect(withoutBlanks({ shape: "map", items })).toEqual(record({ b: text("") }));
});

test("a key that repeats another waits", () => {
  const items = ["1", "2"].map((value) => ({ ...text(value), key: "a" }));
  expect(withoutBlanks({ shape: "map", items })).toEqual(record({ a: text("1") }));
});

test("a form shows only a value of its field's shape", () => {
  const values = [undefined, { shape: "null" } as const, text("a"), list(), record({})];
  expect(values.map((value) => fits({ type: "list" }, value))).toEqual([true, true, false, true, false]);
  expect(values.map((value) => fits({ type: "column" }, value))).toEqual([true, true, true, false, false]);
});
