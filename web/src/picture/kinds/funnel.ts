import { share } from "../../ui/format";
import { bands } from "../bands";
import { type Drawing, layer, type Sheet } from "../drawing";
import { categoryNames } from "../names";
import { brief } from "../numbers";
import { colourOf, pairOf, valueTip } from "../series";

export function funnel(sheet: Sheet): Drawing {
  const names = categoryNames(sheet.figure);
  const pair = pairOf(sheet);
  const values = pair.values.map((value) => value ?? 0);
  const [first = 0] = values;
  const halves = values.map((value) => value / 2);
  const plot = bands(sheet, {
    names,
    values: [-first / 2, first / 2],
    prefer: "rows",
    bare: true,
    notes: values.map((value) => `${brief(value)} · ${share(value, first)}`),
    shortNotes: values.map((value) => share(value, first)),
  });
  const edge = plot.thickness / 2;
  const necks = halves.slice(1).map((next, i) => {
    const half = halves[i] ?? 0;
    const corners = [
      plot.point(i, -half, edge),
      plot.point(i, half, edge),
      plot.point(i + 1, next, -edge),
      plot.point(i + 1, -next, -edge),
    ];
    return { path: `M${corners.map(({ x, y }) => `${x},${y}`).join("L")}Z` };
  });
  const fill = colourOf(0, sheet.theme);
  return {
    layers: [
      ...plot.layers,
      layer("path", "necks", necks, { fill, fillOpacity: 0.16 }),
      layer(
        "rect",
        "bars",
        halves.map((half, i) => plot.bar(i, -half, half)),
        { fill },
      ),
      plot.notes(halves),
    ],
    probe: plot.probe((i) => {
      const tip = valueTip(sheet, names[i], pair.points[i]);
      const of = (text: string, whole = 0) => ({ name: { text }, value: share(values[i] ?? 0, whole) });
      if (i > 0) tip.rows.push(of("Share of the first stage", first), of("Share of the stage before", values[i - 1]));
      return tip;
    }),
  };
}
