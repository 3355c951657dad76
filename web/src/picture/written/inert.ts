import { type RenderModule, renderModule, SVGHandler, SVGRenderer, SVGStringRenderer } from "vega";

type Node = Record<string, unknown> & { items?: Node[] };

/** A word, or a colour such as #abc or rgb(1, 2, 3). */
const plain = /^([\w#\s-]*|(rgb|hsl)a?\([\d\s.,%/-]*\))$/i;

/** Drops links, and the paints, cursors and blends that could name a URL. A browser fetches those past Vega's loader. */
function disarm(node: Node): void {
  for (const key of ["href", "url"]) if (node[key]) node[key] = undefined;
  for (const key of ["fill", "stroke", "cursor", "blend"]) {
    const value = node[key];
    const gradient =
      (key === "fill" || key === "stroke") && typeof value === "object" && value && "gradient" in value && value.gradient;
    if (value && !gradient && !plain.test(String(value))) node[key] = undefined;
  }
  node.items?.forEach(disarm);
}

/** Expressions can compute any of these, so they are checked in the scene, just before each frame. */
const disarming = (Base: typeof SVGRenderer) =>
  class extends Base {
    render(scene: Node, ...rest: unknown[]): this {
      disarm(scene);
      return super.render(scene, ...rest);
    }
  };

// A canvas needs none of this: it has no links, and takes no URL as a paint.
const svg = { renderer: disarming(SVGRenderer), headless: disarming(SVGStringRenderer), handler: SVGHandler };
renderModule("svg", svg as unknown as RenderModule);
