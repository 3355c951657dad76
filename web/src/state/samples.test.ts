import { expect, test } from "vitest";
import { carries, isAll, isPlain, isSame, isSameResult, tidy } from "./samples";

test("what has no effect is left out", () => {
  expect(tidy({ rows: "all", limit: 5, seed: 3, filter: "  ", sort: [] })).toEqual({});
  expect(tidy({ rows: "first", seed: 3, filter: " a > 1 " })).toEqual({ filter: "a > 1", rows: "first", limit: 100 });
  expect(isSame({ rows: "random", seed: 0, limit: 100 }, { rows: "random" })).toBe(true);
  expect(isSame({ rows: "random", seed: 1 }, { rows: "random" })).toBe(false);
  expect(isSame({ sort: [{ column: "a", descending: false }] }, { sort: [{ column: "a" }] })).toBe(true);
  expect(isAll({ sort: [{ column: "a" }] })).toBe(false);
});

test("a search narrows a result, and failing or stale rows are another", () => {
  const look = { environment: "dev", box: "a" };
  expect([{}, { search: "x" }, { failing: "t" }].map((more) => isPlain({ ...look, ...more }))).toEqual([true, false, false]);
  expect(isSameResult(look, { ...look, search: "x", sample: { filter: "x" }, stale: false })).toBe(true);
  for (const other of [{ box: "b" }, { environment: "prod" }, { stale: true }, { failing: "t" }, { drafts: { a: "" } }]) {
    expect(isSameResult(look, { ...look, ...other })).toBe(false);
  }
});

test("a sort needs its own columns, and a filter all of them", () => {
  const columns = (names: string) => [...names].map((name) => ({ name, type: "INTEGER" }));
  expect(carries({ sort: [{ column: "a" }] }, columns("ab"), columns("A"))).toBe(true);
  expect(carries({ sort: [{ column: "b" }] }, columns("ab"), columns("a"))).toBe(false);
  expect(carries({ filter: "a > 1" }, columns("ab"), columns("a"))).toBe(false);
  expect(carries({ filter: "a > 1" }, columns("ab"), columns("cba"))).toBe(true);
  expect(carries({}, columns("a"), columns("a"))).toBe(false);
});
