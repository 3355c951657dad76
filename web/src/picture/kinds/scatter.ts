import { across, bottomAxis, counts, foot, footLine, gutter, labelLine, leftAxis, upward, valueAxis } from "../axes";
import { nearest } from "../course";
import { measureName } from "../describe";
import { type Drawing, type Item, type Layer, layer, type Sheet } from "../drawing";
import { header, margin } from "../header";
import { categoryNames, type Name, namesOf } from "../names";
import { numberOf } from "../numbers";
import { colourOf, pairTip } from "../series";
import { named, texts, widthOf } from "../text";

/** Series differ in shape too, since colour is hard to tell on a small mark. */
const shapes = ["circle", "square", "triangle-up", "diamond", "cross"];
const reach = 40;
const mostNamed = 30;
const mostShaped = 500;
const veils = 16;

/** Many dots are drawn far sooner as the round ends of a few paths. Dots on different paths darken where they overlap. */
function cloud(dots: { x: number; y: number; fill: string }[]): Layer {
  const paths = Map.groupBy(dots, ({ fill }, i) => `${i % veils} ${fill}`);
  const items = [...paths.values()].map((own) => ({
    path: own.map(({ x, y }) => `M${x.toFixed(1)} ${y.toFixed(1)}h.01`).join(""),
    stroke: own[0]?.fill,
  }));
  return layer("path", "dots", items, { strokeWidth: 4.5, strokeCap: "round", strokeOpacity: 0.55 });
}

/** Writes a name beside each dot where it touches no other dot or name. */
function nameDots(dots: { x: number; y: number }[], names: (Name | undefined)[], { theme, width }: Sheet): Item[] {
  const taken = dots.map(({ x, y }) => ({ from: x - 5, to: x + 5, y }));
  return dots.flatMap(({ x, y }, i) => {
    const label = named(names[i] ?? { text: "" }, 140, theme);
    const size = widthOf(String(label.text), theme);
    const free = (from: number): boolean =>
      from > 0 &&
      from + size < width &&
      taken.every((other) => Math.abs(other.y - y) > 11 || other.to < from || other.from > from + size);
    const from = [x + 8, x - 8 - size].find(free);
    if (from === undefined) return [];
    taken.push({ from, to: from + size, y });
    return [{ ...label, x: from, y }];
  });
}

export function scatter(sheet: Sheet): Drawing {
  const { chart, figure, theme, width, height } = sheet;
  const names = categoryNames(figure);
  const dense = figure.points.length > mostShaped;
  const keys = namesOf(figure.series).map((name, i) => ({
    name,
    colour: colourOf(i, theme, name),
    shape: shapes[dense ? 0 : i],
  }));
  const placed = figure.points.flatMap((point) => {
    const [x, y] = [numberOf(point.second), numberOf(point.value)];
    return x === undefined || y === undefined ? [] : [{ point, x, y }];
  });
  const top = header(sheet, measureName(chart.value), keys);
  const tall = Math.max(20, height - top.bottom - labelLine - footLine);
  const vertical = valueAxis(
    placed.map(({ y }) => y),
    tall / 40,
    counts(chart.value),
    false,
  );
  const left = gutter(vertical, theme);
  const box = { x: left, y: top.bottom, width: width - left - margin - 8, height: tall };
  const horizontal = valueAxis(
    placed.map(({ x }) => x),
    box.width / 110,
    counts(chart.second),
    false,
  );
  const [atX, atY] = [across(horizontal, box), upward(vertical, box)];
  const dots = placed.map(({ point, x, y }) => ({
    x: atX(x),
    y: atY(y),
    fill: colourOf(point.series, theme),
    shape: shapes[point.series],
  }));
  return {
    layers: [
      ...top.layers,
      ...leftAxis(vertical, box, theme),
      ...bottomAxis(horizontal, box, sheet, true),
      foot(`${measureName(chart.second)} (a point for each ${chart.x})`, box, sheet),
      dense ? cloud(dots) : layer("symbol", "dots", dots, { size: 64, fillOpacity: 0.85 }),
      texts(
        "names",
        dots.length > mostNamed
          ? []
          : nameDots(
              dots,
              placed.map(({ point }) => names[point.category]),
              sheet,
            ),
        theme,
      ),
    ],
    probe(x, y) {
      const i = nearest(dots.map((dot) => Math.hypot(dot.x - x, dot.y - y)));
      const [dot, point] = [dots[i], placed[i]?.point];
      if (!dot || !point || Math.hypot(dot.x - x, dot.y - y) > reach) return undefined;
      const [tip, key] = [pairTip(sheet, names[point.category], point), keys[point.series]];
      if (key) tip.rows.unshift({ ...key, value: "" });
      return { ...tip, dots: [{ ...dot, colour: dot.fill }] };
    },
  };
}
