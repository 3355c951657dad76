import { counts, foot, footLine, gutter, leftAxis, upward, valueAxis, xTitle } from "../axes";
import { type Course, courseAxis, nearest, pathOf, runsOf, trace } from "../course";
import { measureName } from "../describe";
import { type Drawing, type Layer, layer, type Sheet, within } from "../drawing";
import { header, margin } from "../header";
import { categoryNames } from "../names";
import { extent } from "../numbers";
import { adds, type Series, seriesOf, stack, tipAt } from "../series";

type Ys = (number | undefined)[];

/** Fills between two edges. A category that stands alone has no width, so it gets a narrow column. */
function fill(course: Course, floor: Ys, top: Ys, colour: string, fillOpacity: number): Layer {
  const { xs } = course;
  const shapes = runsOf(course, top)
    .filter((run) => run.some((i) => top[i] !== floor[i]))
    .map((run) => {
      const [first = 0] = run;
      if (run.length > 1) return `M${pathOf(run, xs, top)}L${pathOf(run.toReversed(), xs, floor)}Z`;
      const half = xs.length > 100 ? 1 : 4;
      return `M${(xs[first] ?? 0) - half},${top[first]}h${2 * half}V${floor[first]}h${-2 * half}Z`;
    });
  return layer("path", "areas", [shapes.length > 0 && { path: shapes.join(""), fill: colour, fillOpacity }]);
}

/** Stacks the values of one sign, so that a series that crosses zero covers no other. Where it has no rows it adds nothing. */
const pile = (series: Series[], sign: 1 | -1): number[][][] =>
  stack(series.map(({ values }) => values.map((value = 0) => Math.max(0, sign * value)))).map((spans) =>
    spans.map((span) => span.map((end) => sign * end)),
  );

export function lines(sheet: Sheet): Drawing {
  const { chart, figure, theme, width, height } = sheet;
  const [names, series] = [categoryNames(figure), seriesOf(sheet)];
  const filled = chart.kind === "area";
  const stacked = filled && series.length > 1 && adds(chart.value);
  const piles = stacked ? [pile(series, 1), pile(series, -1)] : [];
  const ends = series.map(({ values }, s) =>
    values.map((value, i) => (stacked && value !== undefined ? piles[value < 0 ? 1 : 0]?.[s]?.[i]?.[1] : value)),
  );

  const top = header(sheet, measureName(chart.value), figure.series.length > 0 ? series : []);
  const along = courseAxis(sheet, names, width - 76);
  const tall = Math.max(20, height - top.bottom - along.depth - footLine);
  const axis = valueAxis(extent(ends.flat()), tall / 40, counts(chart.value), filled);
  const left = Math.max(gutter(axis, theme), along.overhang);
  const box = { x: left, y: top.bottom, width: width - left - margin - 4, height: tall };
  const [course, at] = [along.lay(box), upward(axis, box)];
  const ys = ends.map((own) => own.map((value) => (value === undefined ? undefined : at(value))));

  const ground = names.map(() => at(0));
  const marks = series.flatMap(({ colour }, s) => {
    const own = ys[s] ?? [];
    if (!stacked)
      return [
        ...(filled ? [fill(course, ground, own, colour, series.length > 1 ? 0.12 : 0.22)] : []),
        ...trace(course, own, colour),
      ];
    return piles.map((spans) => {
      const edge = (end: 0 | 1): Ys => (spans[s] ?? []).map((span) => at(span[end] ?? 0));
      return fill(course, edge(0), edge(1), colour, 0.9);
    });
  });
  return {
    layers: [...top.layers, ...leftAxis(axis, box, theme), ...course.labels, foot(xTitle(sheet), box, sheet), ...marks],
    probe(x, y) {
      if (!within({ ...box, height }, x, y)) return undefined;
      const i = nearest(course.xs.map((own) => Math.abs(own - x)));
      const own = course.xs[i] ?? 0;
      const dots = series.flatMap(({ colour }, s) => (ys[s]?.[i] === undefined ? [] : [{ x: own, y: ys[s][i], colour }]));
      return { ...tipAt(sheet, names, series, i), ring: { ...box, x: own, width: 0 }, dots };
    },
  };
}
