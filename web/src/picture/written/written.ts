import type { LoggerInterface, Spec, TooltipHandler } from "vega";
import { compile, type TopLevelSpec } from "vega-lite";
import type { Sheet } from "../drawing";
import type { Pointed } from "../Tooltip";
import { newLog, type Rendered, rendererFor, run } from "../view";
import { configOf } from "./config";
import "./inert";
import { fieldOf, rowsOf } from "./rows";
import { tipOf } from "./tips";

type Json = Record<string, unknown>;

const source = "result_rows";

/** A field that is a column's very name means that column, and not a path into another. */
function copied(spec: unknown, columns: string[]): Json {
  return JSON.parse(JSON.stringify(spec), (key, value) => (key === "field" && columns.includes(value) ? fieldOf(value) : value));
}

/** A single view takes the sheet's size where it has none. Several views keep theirs, and scroll. */
function sized(spec: Json, sheet: Sheet): Json {
  const { row, column, facet } = (spec.encoding ?? {}) as Json;
  if (!(spec.mark || spec.layer) || row || column || facet) return spec;
  const free = (["width", "height"] as const).filter((side) => spec[side] === undefined || spec[side] === "container");
  if (free.length === 0) return spec;
  const type = free.length === 2 ? "fit" : free[0] === "width" ? "fit-x" : "fit-y";
  return { autosize: { type, contains: "padding" }, ...spec, ...Object.fromEntries(free.map((side) => [side, sheet[side]])) };
}

function compiled(spec: Json, sheet: Sheet, logger: LoggerInterface): Spec {
  try {
    return compile(spec as unknown as TopLevelSpec, { config: configOf(sheet.theme), logger }).spec;
  } catch (error) {
    // Vega-Lite checks little, and trips over what it does not know.
    if (!(error instanceof TypeError)) throw error;
    throw new Error(`Vega-Lite cannot read the spec. Check its marks and encodings. (${error.message})`);
  }
}

/** Draws a hand-written Vega-Lite spec over the figure's table. */
export async function renderWritten(sheet: Sheet, container?: HTMLElement, point?: (at?: Pointed) => void): Promise<Rendered> {
  const { table = { columns: [], rows: [] } } = sheet.figure;
  const log = newLog();
  const own = copied(
    sheet.chart.spec ?? {},
    table.columns.map(({ name }) => name),
  );
  const spec = compiled({ ...sized(own, sheet), data: { name: source }, usermeta: undefined }, sheet, log.logger);
  const utc = /"(timeUnit|unit|type|formatType)":"utc|"utc":true/.test(JSON.stringify(own));
  const values = rowsOf(table, utc, (message) => log.warnings.add(message));
  spec.data = spec.data?.map((data) => (data.name === source ? { ...data, values } : data));
  if (spec.signals?.some((signal) => "bind" in signal))
    log.warnings.add("Inputs are not shown, so their params keep their first values.");
  if (/"(href|url)":/.test(JSON.stringify(spec.marks)))
    log.warnings.add("Links and images are left out, since a chart can load no URL.");

  const tooltip: TooltipHandler = (_handler, event, _item, value) =>
    point?.(value == null || value === "" ? undefined : { ...tipOf(value), clientX: event.clientX, clientY: event.clientY });
  // A param named "cursor" sets this element's cursor, which could be a URL.
  container?.classList.add("cursor-auto!");
  const view = await run(spec, container && { container, renderer: rendererFor(values.length), tooltip, hover: true }, log);
  return { view, warnings: [...log.warnings] };
}
