import { bands } from "../bands";
import { type Drawing, layer, type Sheet } from "../drawing";
import { categoryNames } from "../names";
import { brief, extent } from "../numbers";
import { adds, seriesOf, stack, tipAt } from "../series";

export function bars(sheet: Sheet): Drawing {
  const { chart, figure, theme } = sheet;
  const [names, series] = [categoryNames(figure), seriesOf(sheet)];
  const lanes = adds(chart.value) ? 1 : series.length;
  const spans =
    lanes === 1 ? stack(series.map(({ values }) => values)) : series.map(({ values }) => values.map((to = 0) => [0, to]));
  // Only one bar's own value is written. A stack's height may lack the series that were left out.
  const [only] = series.length === 1 ? series : [];
  const plot = bands(sheet, {
    names,
    lanes,
    values: extent(spans.flat(2)),
    keys: figure.series.length > 0 ? series : [],
    notes: only?.values.map((value, i) =>
      value === undefined ? only.points[i] && (only.points[i].value ?? "NULL") : brief(value),
    ),
  });
  const lane = plot.thickness / lanes;
  const rects = series.flatMap(({ values, colour }, s) =>
    values.map((value, i) => {
      const [from = 0, to = 0] = spans[s]?.[i] ?? [];
      if (value === undefined || (value === 0 && !only && lanes === 1)) return false;
      const aside = lanes === 1 ? 0 : (s + 0.5) * lane - plot.thickness / 2;
      return { ...plot.bar(i, from, to, lane, aside), fill: names[i]?.other && only ? theme.other : colour };
    }),
  );
  // A hairline parts neighbours, so that colour is not all that does.
  const parted = !only && lane > 4 ? { stroke: theme.page, strokeWidth: 0.5 } : {};
  return {
    layers: [...plot.layers, layer("rect", "bars", rects, parted), plot.notes(only?.values ?? [])],
    probe: plot.probe((i) => tipAt(sheet, names, series, i)),
  };
}
