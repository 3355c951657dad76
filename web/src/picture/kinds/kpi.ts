import { upward } from "../axes";
import { courseAxis, nearest, trace } from "../course";
import { type Box, type Drawing, type Item, layer, type Sheet, within } from "../drawing";
import { margin } from "../header";
import { bigNumber, line, readable, scope, totalTip } from "../headline";
import { categoryNames, inFull, type Name } from "../names";
import { compact, exact, extent, signed } from "../numbers";
import { colourOf, pairOf, valueTip } from "../series";
import { named, texts } from "../text";

/** The change of the last period, and under it the two periods that it compares. */
function changeLines(sheet: Sheet, names: Name[], room: number): Item[] {
  const { figure, theme } = sheet;
  if (!figure.change) return [];
  const { from, to, difference, share } = figure.change;
  const way = Math.sign(Number(difference));
  const percent = share === undefined ? "" : ` (${signed(compact(100 * share))}%)`;
  const amount = way === 0 ? "No change" : `${way > 0 ? "▲ Up" : "▼ Down"} ${readable(difference.replace(/^-/, ""))}${percent}`;
  const period = (i: number): string => inFull(names[i] ?? { text: "" }, figure).text;
  return [
    line(amount, room, sheet, { fill: theme.ink, fontWeight: 600 }),
    line(`${period(to)} against ${period(from)}`, room, sheet),
  ];
}

function sparkline(sheet: Sheet, names: Name[], box: Box): Drawing {
  const { theme } = sheet;
  const { points, values } = pairOf(sheet);
  const course = courseAxis(sheet, names, box.width).lay(box);
  const [low, high] = extent(values);
  const at = upward({ low, high, ticks: [] }, box);
  const ys = values.map((value) => (value === undefined ? undefined : low === high ? box.y + box.height / 2 : at(value)));
  const colour = colourOf(0, theme);
  const ends = [...new Set([0, names.length - 1])].map((i) => ({
    x: course.xs[i],
    align: names.length === 1 ? "center" : i === 0 ? "left" : "right",
    ...named(names[i] ?? { text: "" }, box.width / 2 - 16, theme),
  }));
  return {
    layers: [
      layer("rule", "grid", [low < 0 && high > 0 && { x: box.x, x2: box.x + box.width, y: at(0), stroke: theme.edge }]),
      ...trace(course, ys, colour),
      texts("x-labels", ends, theme, { y: box.y + box.height + 18, fill: theme.quiet }),
    ],
    probe(x) {
      const i = nearest(course.xs.map((own) => Math.abs(own - x)));
      const [own = 0, y] = [course.xs[i], ys[i]];
      return {
        ...valueTip(sheet, names[i], points[i]),
        ring: { ...box, x: own, width: 0 },
        dots: y === undefined ? [] : [{ x: own, y, colour }],
      };
    },
  };
}

export function kpi(sheet: Sheet): Drawing {
  const { figure, theme, width, height } = sheet;
  const names = categoryNames(figure);
  const trend = names.length > 0;
  const beside = trend && height < 380 && width >= 560;
  const span = Math.min(width - 4 * margin, beside ? 920 : 760);
  const [left, room] = [(width - span) / 2, beside ? span * 0.46 : span];
  const size = Math.min(96, height * 0.26, width / 10);
  const changes = changeLines(sheet, names, room);
  const block = size + 26 + changes.length * 22;
  const trendHeight = beside ? Math.min(120, height - 80) : Math.max(16, Math.min(220, height - block - 80));
  const top = (height - block - (trend && !beside ? trendHeight + 60 : 0)) / 2;
  const place = { x: left + room / 2, align: "center" };
  const box = beside
    ? { x: left + span * 0.5, y: (height - trendHeight) / 2 - 6, width: span * 0.5, height: trendHeight }
    : { x: left, y: top + block + 36, width: span, height: trendHeight };
  const spark = trend ? sparkline(sheet, names, box) : undefined;
  return {
    layers: [
      texts("measure", [{ y: top + 8, ...line(scope(sheet), room, sheet) }], theme, place),
      texts("total", [{ y: top + 24 + size / 2, ...bigNumber(sheet, room, size) }], theme, place),
      texts(
        "change",
        changes.map((item, i) => ({ y: top + size + 42 + i * 20, ...item })),
        theme,
        place,
      ),
      ...(spark?.layers ?? []),
    ],
    probe(x, y) {
      if (spark && within({ ...box, y: box.y - 12, height: box.height + 40 }, x, y)) return spark.probe(x, y);
      if (!within({ x: left, y: top, width: room, height: block }, x, y)) return undefined;
      const tip = totalTip(sheet);
      if (figure.change)
        tip.rows.push({ name: { text: "Change in the last period" }, value: signed(exact(figure.change.difference)) });
      return tip;
    },
  };
}
