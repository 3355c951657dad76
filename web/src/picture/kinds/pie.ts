import { share } from "../../ui/format";
import { describe as chartTitle } from "../describe";
import { type Drawing, layer, type Sheet, within } from "../drawing";
import { header, margin } from "../header";
import { widestName } from "../labels";
import { categoryNames } from "../names";
import { brief, sum } from "../numbers";
import { colourOf, pairOf, shareTip } from "../series";
import { inkOn, named, texts } from "../text";

const turn = 2 * Math.PI;
/** The room in the legend for a swatch, a value and a share. */
const [swatch, valueColumn, shareColumn] = [18, 60, 56];

export function pie(sheet: Sheet): Drawing {
  const { chart, figure, theme, width, height } = sheet;
  const names = categoryNames(figure);
  const { points, values } = pairOf(sheet);
  const whole = sum(values);
  const top = header(sheet, chartTitle(chart));
  const tall = height - top.bottom - margin;
  const nameRoom = Math.min(widestName(names, sheet), width * 0.3);
  const legend = swatch + nameRoom + valueColumn + shareColumn;
  const radius = Math.max(16, Math.min(tall / 2, 240, (width - legend - 32 - 2 * margin) / 2));
  const centre = { x: (width - legend - 32) / 2, y: top.bottom + tall / 2 };
  const [left, row] = [centre.x + radius + 32, Math.min(24, tall / names.length)];

  let angle = 0;
  const slices = names.map((name, i) => {
    const [value, startAngle] = [values[i] ?? 0, angle];
    angle += (turn * value) / whole;
    const y = centre.y + (i - (names.length - 1) / 2) * row;
    return { name, value, startAngle, endAngle: angle, y, fill: colourOf(i, theme, name), share: share(value, whole) };
  });
  const inside = slices.map(({ startAngle, endAngle, fill, share }) => {
    const [middle, out] = [(startAngle + endAngle) / 2, radius * 0.74];
    const fits = radius > 70 && (endAngle - startAngle) * out > 40;
    return fits && { x: centre.x + out * Math.sin(middle), y: centre.y - out * Math.cos(middle), text: share, fill: inkOn(fill) };
  });
  const arcs = slices.map(({ startAngle, endAngle, fill }) => ({ startAngle, endAngle, fill }));
  const entries = slices.flatMap(({ name, value, share, y }) => [
    { x: left + swatch, y, align: "left", ...named(name, nameRoom, theme) },
    { x: left + legend - shareColumn, y, text: brief(value), fill: theme.quiet },
    { x: left + legend, y, text: share },
  ]);
  return {
    layers: [
      ...top.layers,
      layer("arc", "slices", arcs, {
        ...centre,
        innerRadius: radius * 0.48,
        outerRadius: radius,
        stroke: theme.page,
        strokeWidth: 1,
      }),
      texts("notes", inside, theme, { align: "center", fontSize: radius > 140 ? 13 : 11 }),
      layer(
        "symbol",
        "keys",
        slices.map(({ y, fill }) => ({ y, fill })),
        { x: left + 5, shape: "square", size: 80 },
      ),
      texts("key-names", entries, theme, { align: "right" }),
    ],
    probe(x, y) {
      const lineOf = (i: number) => ({ x: left - 6, y: (slices[i]?.y ?? 0) - row / 2, width: legend + 12, height: row });
      const pointed = (Math.atan2(x - centre.x, centre.y - y) + turn) % turn;
      const onPie = Math.hypot(x - centre.x, y - centre.y) <= radius;
      const i = slices.findIndex(({ endAngle }, i) => (onPie ? pointed < endAngle : within(lineOf(i), x, y)));
      return i < 0 ? undefined : { ...shareTip(sheet, names[i], points[i], whole), band: lineOf(i) };
    },
  };
}
