import type { Size } from "./drawing";
import { visible } from "./names";
import { widthOf } from "./text";
import type { Theme } from "./theme";

const inset = 12;
const [titleStyle, captionStyle] = [{ fontSize: 15, fontWeight: 600 }, { fontSize: 11 }];
const escaped = (text: string): string => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** Breaks between words, and within a word that is longer than a line. */
function wrapped(text: string, fits: (line: string) => boolean): string[] {
  const lines: string[] = [];
  let line = "";
  for (const piece of visible(text)
    .split(/(?<= )/)
    .flatMap((word) => (fits(word) ? [word] : [...word]))) {
    if (line && !fits(line + piece)) {
      lines.push(line);
      line = "";
    }
    line += piece;
  }
  return [...lines, line];
}

export type Image = Size & { svg: string };

/** Puts Vega's SVG on a solid page, under its title and above its caption. */
export function framed(chart: string, title: string, caption: string[], theme: Theme): Image {
  const attribute = (name: string): number => Number(new RegExp(` ${name}="([^"]*)"`).exec(chart)?.[1]);
  const width = Math.ceil(Math.max(320, attribute("width")));
  let y = inset;
  const write = (text: string, style: { fontSize: number; fontWeight?: number }, fill: string): string[] =>
    wrapped(text, (line) => widthOf(line, theme, style) <= width - 2 * inset).map((line) => {
      y += style.fontSize + 5;
      return `<text x="${inset}" y="${y - 5}" font-size="${style.fontSize}" font-weight="${style.fontWeight ?? 400}" fill="${fill}">${escaped(line)}</text>`;
    });
  const parts = [...write(title, titleStyle, theme.ink), `<g transform="translate(0,${y})">${chart}</g>`];
  y += attribute("height") + 4;
  parts.push(...caption.flatMap((line) => write(line, captionStyle, theme.quiet)));
  const height = Math.ceil(y + inset / 2);
  const size = `width="${width}" height="${height}"`;
  const root = `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 ${width} ${height}" font-family="${escaped(theme.font)}">`;
  return {
    width,
    height,
    svg: `${root}<title>${escaped(visible(title))}</title><rect ${size} fill="${theme.page}"/>${parts.join("")}</svg>`,
  };
}

/** Twice the size, so that it stays sharp in a document. The page's policy lets an image come from data: alone. */
export async function pngOf({ svg, width, height }: Image): Promise<Blob> {
  const image = document.createElement("img");
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: 2 * width, height: 2 * height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  const png = await new Promise<Blob | null>((done) => canvas.toBlob(done));
  if (!png) throw new Error("The chart is too large for a PNG. Download it as SVG.");
  return png;
}
