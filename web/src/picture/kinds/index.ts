import type { Chart } from "../../api/schema";
import type { Drawing, Sheet } from "../drawing";
import { bars } from "./bars";
import { barsLine } from "./barsLine";
import { bullet } from "./bullet";
import { funnel } from "./funnel";
import { gauge } from "./gauge";
import { heatmap } from "./heatmap";
import { kpi } from "./kpi";
import { lines } from "./lines";
import { pie } from "./pie";
import { scatter } from "./scatter";
import { treemap } from "./treemap";
import { waterfall } from "./waterfall";

export type Kind = NonNullable<Chart["kind"]>;

export const kinds: Record<Kind, (sheet: Sheet) => Drawing | Promise<Drawing>> = {
  bars,
  lines,
  area: lines,
  pie,
  treemap,
  scatter,
  bars_line: barsLine,
  waterfall,
  funnel,
  heatmap,
  kpi,
  gauge,
  bullet,
};
