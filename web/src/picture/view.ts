import { type Config, type Loader, type LoggerInterface, parse, type Runtime, type Spec, View, type ViewOptions } from "vega";
import { expressionInterpreter } from "vega-interpreter";

const messageOf = (parts: readonly unknown[]): string =>
  parts.map((part) => (part instanceof Error ? part.message : String(part))).join(" ");

/** Keeps what Vega and Vega-Lite would write to the console. */
export class Log implements LoggerInterface {
  readonly warnings = new Set<string>();
  readonly errors: string[] = [];
  level(): number;
  level(level: number): this;
  level(level?: number): number | this {
    return level === undefined ? 2 : this;
  }
  error(...parts: readonly unknown[]): this {
    this.errors.push(messageOf(parts));
    return this;
  }
  warn(...parts: readonly unknown[]): this {
    this.warnings.add(messageOf(parts));
    return this;
  }
  info = (): this => this;
  debug = (): this => this;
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
export async function run(spec: Spec, options: ViewOptions = {}, log = new Log(), config?: Config): Promise<View> {
  const runtime = { ...parse(spec, config, { ast: true }), eventConfig };
  const view = new View(runtime, { renderer: "none", ...options, expr: expressionInterpreter, loader, logger: log });
  await view.runAsync();
  if (log.errors.length === 0) return view;
  view.finalize();
  throw new Error(log.errors[0]);
}
