import { type Axis, counts, gutter, upward, valueAxis } from "../axes";
import { bands } from "../bands";
import { trace } from "../course";
import { measureName } from "../describe";
import { type Drawing, layer, type Sheet } from "../drawing";
import { dash } from "../header";
import { categoryNames } from "../names";
import { extent, tickLabels } from "../numbers";
import { placesOf, skips } from "../places";
import { colourOf, pairOf, pairTip } from "../series";
import { texts } from "../text";

/** An axis with as many steps as another, so that both share one grid, and their zero where the signs allow. */
function alongside(other: Axis, values: (number | undefined)[], whole: boolean): Axis {
  const steps = Math.max(1, other.ticks.length - 1);
  const [low, high] = extent([0, ...values]);
  if (steps === 1 && low < 0 && high > 0) return valueAxis(values, 2, whole, true);
  const below = other.ticks.filter(({ value }) => value < 0).length;
  const sharesZero = (low === 0 || below > 0) && (high === 0 || below < steps);
  const first = (size: number): number => (sharesZero ? -below : Math.floor(low / size));
  const reaches = (size: number): boolean =>
    (!whole || Number.isInteger(size)) && first(size) * size <= low && (first(size) + steps) * size >= high;
  const power = 10 ** Math.floor(Math.log10((high - low || 1) / steps));
  const sizes = [power, 10 * power, 100 * power].flatMap((ten) => [1, 2, 2.5, 4, 5].map((times) => times * ten));
  const step = sizes.find(reaches) ?? 1000 * power;
  const ticks = Array.from({ length: steps + 1 }, (_, i) => Number(((first(step) + i) * step).toPrecision(12)));
  const labels = tickLabels(ticks);
  return { low: ticks[0] ?? 0, high: ticks[steps] ?? 1, ticks: ticks.map((value, i) => ({ value, text: labels[i] ?? "" })) };
}

export function barsLine(sheet: Sheet): Drawing {
  const { chart, figure, theme } = sheet;
  const names = categoryNames(figure);
  const pair = pairOf(sheet);
  const colours = [colourOf(0, theme), colourOf(1, theme)] as const;
  const plot = bands(sheet, {
    names,
    values: pair.values,
    prefer: "columns",
    title: `${measureName(chart.value)} (bars)`,
    keys: [{ name: { text: `${measureName(chart.second)} (line)` }, colour: colours[1], shape: dash }],
    right: gutter(valueAxis(pair.seconds, 8, false, true), theme) + 6,
  });
  const { box } = plot;
  const axis = alongside(plot.axis, pair.seconds, counts(chart.second));
  const at = upward(axis, box);
  const places = placesOf(figure);
  const apart = figure.categories.map(({ text }) => text === undefined && figure.axis !== "category");
  const joined = apart.map((own, i) => !own && !skips(figure, places[i - 1] ?? Number.NaN, places[i] ?? Number.NaN));
  const course = { xs: names.map((_, i) => plot.point(i, 0).x), joined, apart };
  const ys = pair.seconds.map((value) => (value === undefined ? undefined : at(value)));
  const line = trace(course, ys, colours[1]);
  // The line has a rim of the page's colour, or it would be lost where it crosses a bar.
  const rims = line.map(({ type, name, items }) =>
    layer(
      type,
      "rims",
      name === "gaps" ? [] : items.map((item) => ({ ...item, stroke: theme.page, strokeWidth: type === "path" ? 4 : 2 })),
    ),
  );
  return {
    layers: [
      ...plot.layers,
      texts(
        "right-labels",
        axis.ticks.map(({ value, text }) => ({ y: at(value), text })),
        theme,
        { x: box.x + box.width + 8, fill: theme.quiet },
      ),
      layer(
        "rect",
        "bars",
        pair.values.map((value, i) => value !== undefined && plot.bar(i, 0, value)),
        { fill: colours[0] },
      ),
      ...rims,
      ...line,
    ],
    probe: plot.probe((i) => pairTip(sheet, names[i], pair.points[i], colours)),
  };
}
