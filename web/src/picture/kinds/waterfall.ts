import { bands } from "../bands";
import { measureName } from "../describe";
import { type Drawing, layer, type Sheet } from "../drawing";
import { categoryNames } from "../names";
import { brief, exact, numberOf, signed } from "../numbers";
import { colourOf, pairOf, titleOf } from "../series";

export function waterfall(sheet: Sheet): Drawing {
  const { chart, figure, theme } = sheet;
  const names = [...categoryNames(figure, ["Total"]), { text: "Total", standIn: true }];
  const { points, values } = pairOf(sheet);
  // A fall is hollow, so that it differs from a rise with no colour and no room for its sign.
  const rise = { name: { text: "Increase" }, colour: colourOf(0, theme), hollow: false };
  const fall = { name: { text: "Decrease" }, colour: colourOf(1, theme), hollow: true };
  const whole = { name: { text: "Total" }, colour: theme.quiet, hollow: false };
  let level = 0;
  const steps = values.map((value, i) => {
    const from = level;
    level += value ?? 0;
    const note = value === undefined ? exact(points[i]?.value) : signed(brief(value));
    return { from, to: level, note, text: signed(exact(points[i]?.value)), key: (value ?? 0) < 0 ? fall : rise };
  });
  const total = numberOf(figure.total);
  steps.push({
    from: 0,
    to: total ?? 0,
    note: total === undefined ? exact(figure.total) : brief(total),
    text: exact(figure.total),
    key: whole,
  });

  const plot = bands(sheet, {
    names,
    values: steps.map(({ to }) => to),
    keys: [rise, fall, whole],
    notes: steps.map(({ note }) => note),
  });
  const bars = steps.map(({ from, to, key }, i) => ({
    ...plot.bar(i, from, to),
    fill: key.colour,
    stroke: key.colour,
    fillOpacity: key.hollow ? 0.2 : 1,
  }));
  const connectors = steps.slice(0, -1).map(({ to }, i) => {
    const next = plot.point(i + 1, to, -plot.thickness / 2);
    return { ...plot.point(i, to, plot.thickness / 2), x2: next.x, y2: next.y };
  });
  return {
    layers: [
      ...plot.layers,
      layer("rule", "connectors", connectors, { stroke: theme.quiet }),
      layer("rect", "bars", bars),
      plot.notes(steps.map(({ from, to }) => (Math.max(from, to) > 0 ? Math.max(from, to) : Math.min(from, to)))),
    ],
    probe: plot.probe((i) => ({
      title: titleOf(sheet, names[i]),
      rows: [{ name: { text: measureName(chart.value) }, value: steps[i]?.text ?? "", colour: steps[i]?.key.colour }],
    })),
  };
}
