import { counts } from "../axes";
import { bands } from "../bands";
import { measureName } from "../describe";
import { type Drawing, layer, type Sheet } from "../drawing";
import { categoryNames } from "../names";
import { brief, extent } from "../numbers";
import { colourOf, pairOf, pairTip } from "../series";

const upright = "M-0.25,-1.3H0.25V1.3H-0.25Z";

export function bullet(sheet: Sheet): Drawing {
  const { chart, figure, theme } = sheet;
  const names = figure.categories.length > 0 ? categoryNames(figure) : [{ text: "All rows", standIn: true }];
  const { points, values, seconds: targets } = pairOf(sheet);
  const colours = [colourOf(0, theme), theme.ink] as const;
  const plot = bands(sheet, {
    names,
    values: [...values, ...targets],
    prefer: "rows",
    whole: counts(chart.value) && counts(chart.second),
    keys: [
      { name: { text: measureName(chart.value) }, colour: colours[0] },
      { name: { text: `Target: ${measureName(chart.second)}` }, colour: colours[1], shape: upright },
    ],
    notes: values.map((value, i) => [value, targets[i]].map((own) => (own === undefined ? "NULL" : brief(own))).join(" of ")),
  });
  const marks = targets.map((target, i) => {
    if (target === undefined) return false;
    const [from, to] = [plot.point(i, target, -plot.thickness / 2), plot.point(i, target, plot.thickness / 2)];
    return { ...from, x2: to.x, y2: to.y };
  });
  const ends = values.map((value, i) => {
    const [low, high] = extent([value, targets[i]]);
    return high > 0 ? high : low;
  });
  return {
    layers: [
      ...plot.layers,
      layer(
        "rect",
        "tracks",
        targets.map((target, i) => target !== undefined && plot.bar(i, 0, target)),
        { fill: theme.line },
      ),
      layer(
        "rect",
        "bars",
        values.map((value, i) => value !== undefined && plot.bar(i, 0, value, plot.thickness * 0.45)),
        { fill: colours[0] },
      ),
      layer("rule", "targets", marks, { stroke: colours[1], strokeWidth: 2.5 }),
      plot.notes(ends),
    ],
    probe: plot.probe((i) => pairTip(sheet, names[i], points[i], colours)),
  };
}
