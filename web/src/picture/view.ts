import { type Loader, type LoggerInterface, logger, parse, type Runtime, type Spec, View, type ViewOptions, Warn } from "vega";
import { expressionInterpreter } from "vega-interpreter";
import type { Drawing } from "./drawing";

export type Rendered = { view: View; probe?: Drawing["probe"]; warnings: string[] };

/** Past a thousand marks, a canvas is painted sooner. Below that, SVG stays sharp when the page is zoomed. */
export const rendererFor = (marks: number): "svg" | "canvas" => (marks > 1000 ? "canvas" : "svg");

type Log = { logger: LoggerInterface; warnings: Set<string>; errors: string[] };

/** Keeps what Vega and Vega-Lite would write to the console. */
export function newLog(): Log {
  const [warnings, errors] = [new Set<string>(), [] as string[]];
  const keep = (method: string, _level: string, parts: ArrayLike<unknown>): void => {
    const message = Array.from(parts, (part) => (part instanceof Error ? part.message : String(part))).join(" ");
    if (method === "error") errors.push(message);
    else warnings.add(message);
  };
  return { logger: logger(Warn, undefined, keep), warnings, errors };
}

const refuse = (): Promise<never> => Promise.reject(new Error("A chart can load no URL."));
const loader: Loader = { load: refuse, sanitize: refuse, http: refuse, file: refuse };

/** A drag may end outside the chart. Nothing else of the page can be heard or bound, and no timer runs. */
const eventConfig: Runtime["eventConfig"] = {
  window: ["pointermove", "pointerup", "mousemove", "mouseup"],
  selector: false,
  timer: false,
  bind: "none",
};

/** Runs a spec with no eval and no loads, and throws its first error. */
export async function run(spec: Spec, options: ViewOptions = {}, log = newLog()): Promise<View> {
  const runtime = { ...parse(spec, undefined, { ast: true }), eventConfig };
  const view = new View(runtime, { renderer: "none", ...options, expr: expressionInterpreter, loader, logger: log.logger });
  await view.runAsync();
  if (log.errors.length === 0) return view;
  view.finalize();
  throw new Error(log.errors[0]);
}
