import { expect, test } from "vitest";
import { columnAt, edgesOf, lastTop, roomFor, rowHeight, rowsInSight, scrollTopAt, showing, topAt } from "./scroll";

const height = 391;

test("the scrollbar is not scaled while the rows fit", () => {
  expect(topAt(1234, { count: 100_000, height })).toBe(1234);
  expect(scrollTopAt(1234, { count: 100_000, height })).toBe(1234);
});

test.each([100, 166_666, 166_667, 5_000_000, 900_000_000])("the scrollbar's ends are the ends of %i rows", (count) => {
  const extent = { count, height };
  const range = roomFor(count) - height;
  expect(range).toBeLessThan(8_000_000);
  expect(rowsInSight(topAt(0, extent), extent)).toEqual({ first: 0, last: 16 });
  expect(topAt(range, extent) + height).toBe(count * rowHeight);
  expect(rowsInSight(topAt(range - 0.5, extent), extent).last).toBe(count - 1);
  expect(scrollTopAt(lastTop(extent), extent)).toBe(range);
});

test.each([166_667, 5_000_000, 900_000_000])("a dragged scrollbar is not pushed back, with %i rows", (count) => {
  const extent = { count, height };
  for (let scrollTop = 1; scrollTop < roomFor(count) - height; scrollTop += 9973) {
    expect(Math.abs(scrollTopAt(topAt(scrollTop, extent), extent) - scrollTop)).toBeLessThan(1);
  }
});

test("one row from an end, the scrollbar can still be dragged there", () => {
  const extent = { count: 900_000_000, height };
  expect(scrollTopAt(rowHeight, extent)).toBeGreaterThanOrEqual(1);
  expect(topAt(scrollTopAt(lastTop(extent) - rowHeight, extent), extent)).toBeLessThan(lastTop(extent));
});

test("rows that are partly in sight count, and absent ones do not", () => {
  expect(rowsInSight(25, { count: 100, height: 48 })).toEqual({ first: 1, last: 3 });
  expect(rowsInSight(0, { count: 2, height })).toEqual({ first: 0, last: 1 });
  expect(rowsInSight(0, { count: 0, height })).toEqual({ first: 0, last: -1 });
});

test("a point beyond the columns belongs to the nearest", () => {
  expect([-5, 0, 49, 50, 149, 999].map((x) => columnAt(x, edgesOf([50, 100])))).toEqual([0, 0, 0, 1, 1, 1]);
});

test("showing a cell scrolls no further than needed", () => {
  expect(showing(100, 200, 150, 200)).toBe(100);
  expect(showing(100, 200, 50, 100)).toBe(50);
  expect(showing(100, 200, 300, 350)).toBe(150);
  expect(showing(100, 200, 300, 900)).toBe(300);
});
