import { expect, test } from "vitest";
import { listedValues, partsOf, pastedValues } from "./values";

test("the calendar takes only values that it can show in full", () => {
  expect(partsOf("2025-03-01", "timestamp")).toEqual({ date: "2025-03-01", time: "" });
  expect(partsOf("2025-03-01 08:30:05", "timestamp")).toEqual({ date: "2025-03-01", time: "08:30:05" });
  expect(partsOf(undefined, "time")).toEqual({ date: "", time: "" });
  for (const value of ["2025-03-01 08:30:05.25", "2025-03-01 08:30:05+02", "infinity", "2025-02-30", "2025-03-01 24:00", ""]) {
    expect(partsOf(value, "timestamp")).toBeUndefined();
  }
});

test("pasted values keep their commas, and a typed list is split at them", () => {
  expect(pastedValues("Smith, J\r\n b\tc\n")).toEqual(["Smith, J", " b", "c"]);
  expect(listedValues("a, b c,,")).toEqual(["a", "b c"]);
});
