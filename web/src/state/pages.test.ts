import { expect, test } from "vitest";
import type { PreviewLook, PreviewRows } from "../api/schema";
import { agree, missingPage, roomFor, rowAt, withPage } from "./pages";

const page = (number: number, length = 100, rest: Partial<PreviewRows> = {}) =>
  ({ rows: Array.from({ length }, (_, i) => [`${number * 100 + i}`]), more: length === 100, clip: 3, ...rest }) as PreviewRows;
const begin = (rows: PreviewRows) => withPage({ look: {} as PreviewLook, rows }, 0, rows);
const first = begin(page(0));

test("the room grows with the pages, until the last one or the server gives the count", () => {
  expect(roomFor(first)).toBe(200);
  expect(roomFor(withPage(first, 1, page(1)))).toBe(300);
  expect(roomFor(withPage(first, 1, page(1, 7)))).toBe(107);
  expect(roomFor(withPage(first, 1, page(1, 100, { total: 5000 })))).toBe(5000);
  expect(begin(page(0, 0)).total).toBe(0);
  expect(withPage(first, 3, page(3, 0)).total).toBeUndefined();
});

test("a row is found by its place, with its identity", () => {
  const shown = withPage(first, 2, page(2, 2, { ids: [9, 4] }));
  expect([5, 150, 201, 202].map((index) => rowAt(shown, index))).toEqual([
    { cells: ["5"] },
    undefined,
    { cells: ["201"], id: 4 },
    undefined,
  ]);
});

test("the oldest pages go, and all those of another edition", () => {
  const many = Array.from({ length: 45 }).reduce<typeof first>((shown, _, i) => withPage(shown, i, page(i)), first);
  expect([many.pages.size, Math.min(...many.pages.keys())]).toEqual([40, 5]);
  expect([...withPage(many, 7, page(7, 100, { edition: "stored" })).pages.keys()]).toEqual([7]);
});

test("pages in sight come before those near, and none is fetched ahead from the top", () => {
  const counted = { ...first, total: 1000 };
  expect(missingPage(counted, { first: 0, last: 95 })).toBeUndefined();
  expect(missingPage(counted, { first: 1, last: 95 })).toBe(1);
  expect(missingPage(counted, { first: 505, last: 520 })).toBe(5);
  expect(missingPage(withPage(counted, 5, page(5)), { first: 505, last: 520 })).toBe(4);
  expect(missingPage({ ...first, total: 100 }, { first: 80, last: 99 })).toBeUndefined();
});

test("uncut rows must be those on screen, but for what was cut", () => {
  const shown = begin(page(0, 0, { rows: [["abcd"], ["ab"], [null]] }));
  expect(agree(shown, 0, [["abcdef"], ["ab"], [null], ["unseen"]])).toBe(true);
  expect(agree(shown, 0, [["abxdef"]])).toBe(false);
  expect(agree(shown, 1, [["abc"]])).toBe(false);
  expect(agree(shown, 2, [[""]])).toBe(false);
});
