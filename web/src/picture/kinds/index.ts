import type { Chart } from "../../api/schema";
import type { Drawing, Sheet } from "../drawing";
import { bars } from "./bars";
import { lines } from "./lines";

export const kinds: Partial<Record<NonNullable<Chart["kind"]>, (sheet: Sheet) => Drawing | Promise<Drawing>>> = {
  bars,
  lines,
  area: lines,
};
