import { download } from "../ui/files";
import type { Drawing, Sheet } from "./drawing";
import { framed, pngOf } from "./image";
import { render } from "./render";
import { summary } from "./summary";
import type { Pointed } from "./Tooltip";
import { pageTheme, type Scheme } from "./theme";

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
