import type { Config } from "vega-lite";
import { colourOf } from "../series";
import type { Theme } from "../theme";

/** The theme as defaults, which a spec's own config overrides. */
export function configOf(theme: Theme): Config {
  const { font, ink, quiet, line, edge, series, above, below } = theme;
  const guide = { labelColor: quiet, labelFontSize: 11, titleColor: quiet, titleFontSize: 11, titleFontWeight: 500 } as const;
  return {
    font,
    background: "transparent",
    padding: { top: 16, right: 40, bottom: 12, left: 12 },
    view: { stroke: null },
    mark: { color: colourOf(0, theme), tooltip: true },
    text: { color: ink },
    rule: { color: ink },
    title: { color: ink, subtitleColor: quiet, anchor: "start" },
    axis: { ...guide, gridColor: line, domainColor: edge, tickColor: edge },
    legend: { ...guide, labelColor: ink },
    header: { ...guide, labelColor: ink },
    range: {
      category: [...series, ...theme.more],
      ramp: above,
      heatmap: above,
      ordinal: { scheme: above },
      diverging: [...below.toReversed(), ...above],
    },
  } as Config;
}
