import { afterEach, expect, test, vi } from "vitest";
import type { ChartTable } from "../../api/schema";
import { render } from "../render";
import { themeOf } from "../theme";
import { rowsOf } from "./rows";

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

const tableOf = (types: [string, string][], ...rows: (string | null)[][]): ChartTable => ({
  columns: types.map(([name, type]) => ({ name, type })),
  rows,
});
const one = tableOf([["n", "INTEGER"]], ["1"]);

async function drawn(spec: object, table = one): Promise<{ svg: string; warnings: string[] }> {
  const figure = { categories: [], series: [], points: [], rows: 1, left_out: [], table };
  const theme = themeOf("light", "sans-serif", () => "#808080");
  const { view, warnings } = await render({ chart: { spec }, figure, theme, width: 600, height: 300 });
  return { svg: await view.toSVG(), warnings };
}

test("values take the types of their columns", () => {
  const warn = vi.fn();
  const table = tableOf(
    [
      ["n", "DECIMAL(9,2)"],
      ["ok", "BOOLEAN"],
      ["list", "INTEGER[]"],
      ["code", "VARCHAR"],
      ["id", "BIGINT"],
    ],
    ["1.50", "false", "[1,2]", "007", "9007199254740993"],
    [null, null, null, null, null],
  );
  expect(rowsOf(table, false, warn)).toEqual([
    { n: 1.5, ok: false, list: [1, 2], code: "007", id: 2 ** 53 },
    { n: null, ok: null, list: null, code: null, id: null },
  ]);
  expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringMatching(/"id".*rounded/));
});

test.each(["UTC", "America/Los_Angeles", "Pacific/Kiritimati"])("times keep their clock in %s", async (zone) => {
  vi.stubEnv("TZ", zone);
  for (const [type, text, shown] of [
    ["DATE", "2025-03-01", "03-01 00:00"],
    ["TIMESTAMP WITH TIME ZONE", "2025-03-01 23:30:00+01", "03-01 23:30"],
  ] as const)
    for (const timeUnit of [undefined, "utcyearmonthdatehoursminutes"]) {
      const spec = { mark: "text", encoding: { text: { field: "at", type: "temporal", timeUnit, format: "%m-%d %H:%M" } } };
      expect((await drawn(spec, tableOf([["at", type]], [text]))).svg).toContain(`>${shown}<`);
    }
});

test.each(["a.b", "a[0]", `it's "so"`, "__proto__", "constructor"])("a column may be called %s", async (name) => {
  const encoding = { x: { field: name, type: "quantitative" }, text: { field: name } };
  const { svg } = await drawn({ mark: "text", encoding }, tableOf([[name, "INTEGER"]], ["731"]));
  expect(svg).toContain(">731<");
  expect(svg).toMatch(/^<svg[^>]* width="600" height="300"/);
});

test("no URL is loaded, or left in the image", async () => {
  const fetched = vi.spyOn(globalThis, "fetch").mockRejectedValue(new Error("fetched"));
  const url = "/elsewhere";
  const computed = { expr: `'u' + 'rl(${url})'` };
  const { svg, warnings } = await drawn({
    usermeta: { embedOptions: { loader: { baseURL: url } } },
    layer: [
      { data: { url }, mark: "point" },
      { mark: { type: "image", url, width: 9, height: 9 } },
      {
        mark: {
          type: "square",
          href: url,
          fill: computed,
          stroke: `url(${url})`,
          cursor: computed,
          blend: `normal;fill:url(${url})`,
        },
      },
    ],
  });
  expect(fetched).not.toHaveBeenCalled();
  expect(svg).toContain("mark-symbol");
  expect(svg).not.toMatch(/elsewhere|<a /);
  expect(warnings.join()).toContain("can load no URL");
});

test("a failure is thrown and a warning is kept, and neither is logged", async () => {
  const logged = [vi.spyOn(console, "error"), vi.spyOn(console, "warn")];
  await expect(drawn({ mark: "nonsense" })).rejects.toThrow(/cannot read the spec/);
  await expect(drawn({ mark: "point", transform: [{ calculate: "eval('1')", as: "x" }] })).rejects.toThrow(/eval/);
  await expect(drawn({ mark: "point", transform: [{ calculate: "datum.no.such", as: "x" }] })).rejects.toThrow(/such/);
  expect((await drawn({ mark: "bar", encoding: { shape: { field: "n" } } })).warnings.join()).toContain("shape dropped");
  for (const spy of logged) expect(spy).not.toHaveBeenCalled();
});
