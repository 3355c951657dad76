import { textMetrics } from "vega";
import { type Item, type Layer, layer } from "./drawing";
import { type Name, visible } from "./names";
import type { Theme } from "./theme";

export const fontSize = 11;

export const widthOf = (text: string, { font }: Theme, style?: Item): number =>
  textMetrics.width({ font, fontSize, ...style }, text);

export const widest = (texts: string[], theme: Theme, style?: Item): number =>
  texts.reduce((most, text) => Math.max(most, widthOf(text, theme, style)), 0);

/** Cuts from the middle, since long names often differ only at their end. */
export function fitted(whole: string, room: number, theme: Theme, style?: Item): string {
  const text = visible(whole);
  const width = widthOf(text, theme, style);
  if (width <= room + 0.5) return text;
  const letters = [...text];
  for (let kept = Math.floor((letters.length * room) / width); kept > 1; kept--) {
    const tail = Math.floor(kept / 3);
    const cut = `${letters.slice(0, kept - tail).join("")}…${letters.slice(letters.length - tail).join("")}`;
    if (widthOf(cut, theme, style) <= room) return cut;
  }
  return "…";
}

export const named = (name: Name, room: number, theme: Theme, style?: Item): Item => ({
  ...style,
  text: fitted(name.text, room, theme, style),
  ...(name.standIn && { fontStyle: "italic", fill: theme.quiet }),
});

export const texts = (name: string, items: (Item | false | undefined)[], theme: Theme, shared?: Item): Layer =>
  layer("text", name, items, { font: theme.font, fontSize, fill: theme.ink, baseline: "middle", ...shared });

/** Black or white, whichever reads better on a colour in hex or rgb(). */
export function inkOn(colour: string): string {
  const parts = colour.startsWith("#") ? colour.match(/\w\w/g)?.map((hex) => `0x${hex}`) : colour.match(/\d+/g);
  const [red = 0, green = 0, blue = 0] = (parts ?? []).map((part) => (Number(part) / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 ? "#000000" : "#ffffff";
}
