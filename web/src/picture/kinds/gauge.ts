import type { Chart } from "../../api/schema";
import { valueAxis } from "../axes";
import { type Drawing, layer, type Sheet } from "../drawing";
import { margin } from "../header";
import { bigNumber, line, scope, totalTip } from "../headline";
import { exact, extent, numberOf, tickLabels } from "../numbers";
import { colourOf } from "../series";
import { texts } from "../text";

/** An end that is not set is a round number, which leaves room for zero, the value and the target. */
export function gaugeRange({ min, max, target }: Chart, value?: number): [number, number] {
  const [least, most] = extent([0, value, target, min, max]);
  const round = valueAxis([least * 1.1, most * 1.1], 5, false, true);
  const spare = round.high - round.low;
  const low = min ?? (max !== undefined && round.low >= max ? max - spare : round.low);
  return [low, max ?? (round.high > low ? round.high : low + spare)];
}

export function gauge(sheet: Sheet): Drawing {
  const { chart, figure, theme, width, height } = sheet;
  const { target } = chart;
  const value = numberOf(figure.total);
  const [low, high] = gaugeRange(chart, value);
  const [least, most] = tickLabels([low, high]);
  const outside = (own = low): string | undefined =>
    own > high ? `above the maximum of ${most}` : own < low ? `below the minimum of ${least}` : undefined;
  const angleOf = (own: number): number => Math.PI * (Math.max(0, Math.min(1, (own - low) / (high - low))) - 0.5);

  const remarks = [
    outside(value) && `The value is ${outside(value)}`,
    target !== undefined && `Target ${exact(String(target))}${outside(target) ? ", out of range" : ""}`,
  ].filter(Boolean);
  const under = remarks.length > 0 ? 62 : 44;
  const radius = Math.max(30, Math.min(260, height - under - 30, width / 2 - 64));
  const thickness = radius * 0.17;
  const centre = { x: width / 2, y: (height + radius - under) / 2 + 4 };
  const at = (angle: number, out: number) => ({ x: centre.x + out * Math.sin(angle), y: centre.y - out * Math.cos(angle) });
  const ring = { ...centre, innerRadius: radius - thickness, outerRadius: radius };
  const fill = colourOf(0, theme);
  const marks = (target === undefined || outside(target) ? [] : [angleOf(target)]).map((angle) => {
    const end = at(angle, radius + 6);
    return { ...at(angle, radius - thickness - 6), x2: end.x, y2: end.y };
  });
  const middle = radius - thickness / 2;
  // An arrow at the end of the arc shows that the value goes on.
  const overflow = value !== undefined && outside(value) && { x: centre.x + Math.sign(angleOf(value)) * middle };
  const tip = overflow ? thickness / 2 : 0;
  const arrow = overflow ? { path: `M${overflow.x - tip},${centre.y + 2}h${2 * tip}l${-tip},10Z`, fill } : undefined;
  const size = radius * 0.3;
  const room = width - 2 * margin;
  return {
    layers: [
      layer("arc", "track", [{ ...ring, startAngle: -Math.PI / 2, endAngle: Math.PI / 2, fill: theme.line }]),
      layer("arc", "reading", [value !== undefined && { ...ring, startAngle: angleOf(0), endAngle: angleOf(value), fill }]),
      layer("path", "overflow", [arrow]),
      layer("rule", "targets", marks, { stroke: theme.ink, strokeWidth: 2.5 }),
      texts(
        "ends",
        [
          { x: centre.x - radius - 8, text: least, align: "right" },
          { x: centre.x + radius + 8, text: most, align: "left" },
        ],
        theme,
        { y: centre.y - 5, fill: theme.quiet },
      ),
      texts("total", [{ x: centre.x, y: centre.y - size * 0.55, ...bigNumber(sheet, (radius - thickness) * 1.6, size) }], theme, {
        align: "center",
      }),
      texts(
        "measure",
        [
          { y: centre.y + 26, ...line(scope(sheet), room, sheet) },
          remarks.length > 0 && { y: centre.y + 46, ...line(remarks.join(". "), room, sheet, { fill: theme.ink }) },
        ],
        theme,
        { x: centre.x, align: "center" },
      ),
    ],
    probe: (x, y) => (Math.hypot(x - centre.x, y - centre.y) <= radius && y < centre.y ? totalTip(sheet) : undefined),
  };
}
