import { download } from "../ui/files";
import type { Drawing, Sheet } from "./drawing";
import { framed, pngOf } from "./image";
import { render } from "./render";
import { summary } from "./summary";
import type { Pointed } from "./Tooltip";
import { pageTheme, type Scheme, themeOf } from "./theme";

/** A picture that is drawn, and not yet on the page. */
export type Shown = {
  element: HTMLElement;
  summary: string;
  warnings: string[];
  scrolls: boolean;
  /** A hand-written spec has none, and reports its own tooltips. */
  probe?: Drawing["probe"];
  download(format: "png" | "svg", name: string, caption: string[]): Promise<void>;
  close(): void;
};

export async function show(wanted: Omit<Sheet, "theme">, scheme: Scheme, point: (at?: Pointed) => void): Promise<Shown> {
  const sheet = { ...wanted, theme: pageTheme(scheme) };
  const element = document.createElement("div");
  const { view, probe, warnings } = await render(sheet, element, point);
  return {
    element,
    probe,
    warnings,
    summary: summary(sheet.chart, sheet.figure),
    scrolls: !probe || view.height() > sheet.height,
    async download(format, name, caption) {
      const image = framed(await view.toSVG(), name, caption, sheet.theme);
      download(`${name || "chart"}.${format}`, format === "svg" ? image.svg : await pngOf(image));
    },
    close: () => void view.finalize(),
  };
}

/** Draws a chart that no one sees. The first takes several times as long as the next, while the code is compiled. */
export async function rehearse(): Promise<void> {
  const points = [{ category: 0, series: 0, value: "1" }];
  const figure = { categories: [{ text: "a" }], series: [], points, rows: 1, left_out: [] };
  const theme = themeOf("light", "sans-serif", () => "#808080");
  const { view } = await render(
    { chart: { kind: "bars" }, figure, theme, width: 600, height: 300 },
    document.createElement("div"),
  );
  view.finalize();
}
