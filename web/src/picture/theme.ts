/**
 * Five series, after Okabe and Ito and Paul Tol, moved until each has a contrast of 3 with the page.
 * Only a hand-written spec can need `more`. A ramp runs from near zero to far.
 */
const palettes = {
  light: {
    series: ["#0072b2", "#cf7c00", "#009e73", "#882255", "#332288"],
    more: ["#4a4f57", "#56b4e9", "#b5a800", "#e0709c", "#5c3d00"],
    other: "#8b939d",
    above: ["#e3eff8", "#5ba3d3", "#08457e"],
    below: ["#fbeedd", "#e39a3b", "#8a3f00"],
  },
  dark: {
    series: ["#56b4e9", "#e69f00", "#1fa971", "#e8e08a", "#9a5fe0"],
    more: ["#e3e7ec", "#2b6fd6", "#d55e00", "#f5a9c9", "#8c7a4a"],
    other: "#6f7884",
    above: ["#1c2f40", "#2b7db5", "#a9dcfa"],
    below: ["#382a18", "#b56f10", "#ffd596"],
  },
};

export type Scheme = keyof typeof palettes;
export type Token = "page" | "hover" | "line" | "edge" | "ink" | "quiet";
export type Theme = (typeof palettes)[Scheme] & Record<Token, string> & { font: string };

export function themeOf(scheme: Scheme, font: string, colour: (token: Token) => string): Theme {
  const [page, hover, line] = [colour("page"), colour("hover"), colour("line")];
  return { ...palettes[scheme], font, page, hover, line, edge: colour("edge"), ink: colour("ink"), quiet: colour("quiet") };
}

const read: Partial<Record<Scheme, Theme>> = {};

/** Resolves the page's tokens while it has this scheme. A canvas and a downloaded image know no CSS variables. */
export function pageTheme(scheme: Scheme): Theme {
  read[scheme] ??= themeOf(scheme, getComputedStyle(document.body).fontFamily, (token) => {
    const probe = document.body.appendChild(document.createElement("i"));
    probe.style.color = `var(--color-${token})`;
    const { color } = getComputedStyle(probe);
    probe.remove();
    return color;
  });
  return read[scheme];
}
