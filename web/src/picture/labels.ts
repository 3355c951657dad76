import { labelLine } from "./axes";
import type { Box, Layer, Sheet } from "./drawing";
import type { Name } from "./names";
import { isRegular } from "./places";
import { named, texts, widest } from "./text";

/** The least distance between lines of text. */
export const rowHeight = 14;

export const widestName = (names: Name[], { theme }: Sheet): number =>
  widest(
    names.map(({ text }) => text),
    theme,
  );

type Labels = {
  /** The height that they take. */
  depth: number;
  /** How far the first one reaches to the left of the plot. */
  overhang: number;
  draw(box: Box, side?: "top"): Layer;
};

/** Labels columns of equal width: flat if they fit, thinned if they are regular, and else slanted and cut. */
export function columnLabels(names: Name[], width: number, sheet: Sheet): Labels {
  const { theme } = sheet;
  const step = width / names.length;
  const longest = widestName(names.length > 200 ? names.slice(0, 200) : names, sheet);
  const flat = longest + 6 <= step || isRegular(sheet.figure);
  const angle = flat ? 0 : step < 22 ? 55 : 30;
  const [rise, run] = [Math.sin((angle * Math.PI) / 180), Math.cos((angle * Math.PI) / 180)];
  const room = flat ? longest : Math.min(longest, 170, Math.max(36, sheet.height * 0.24) / rise);
  const every = Math.ceil((flat ? longest + 6 : 12 / rise) / step);
  // A stand-in cannot be told from its neighbours, so it keeps its label and they give way.
  const standIns = names.flatMap((name, i) => (name.standIn ? [i] : []));
  const shown = (i: number): boolean =>
    i === standIns.findLast((other) => Math.abs(other - i) < every) ||
    (i % every === 0 && standIns.every((other) => Math.abs(other - i) >= every));
  return {
    depth: flat ? labelLine : Math.ceil(room * rise) + 16,
    overhang: (flat ? room / 2 : room * run) - step / 2 + 4,
    draw(box, side) {
      const away = flat ? 13 : 10;
      const y = side ? box.y - away : box.y + box.height + away;
      const items = names.map((name, i) => {
        const x = box.x + ((i + 0.5) * box.width) / names.length;
        return shown(i) && { x: flat ? Math.min(x, sheet.width - room / 2) : x + 3, ...named(name, room, theme) };
      });
      return texts("x-labels", items, theme, { y, align: flat ? "center" : "right", angle: side ? angle : -angle });
    },
  };
}

/** The room at the left of a plot for the names of its rows. */
export const rowGutter = (names: Name[], sheet: Sheet): number =>
  Math.ceil(Math.min(widestName(names, sheet), sheet.width * 0.28)) + 20;

export function rowLabels(names: Name[], box: Box, { theme }: Sheet): Layer {
  const items = names.map((name, i) => ({
    y: box.y + ((i + 0.5) * box.height) / names.length,
    ...named(name, box.x - 20, theme),
  }));
  return texts("y-labels", items, theme, { x: box.x - 8, align: "right" });
}
