import "vega";

// Vega exports these, and its typings leave them out.
declare module "vega" {
  export const textMetrics: { width(item: object, text: string): number };
  export function interpolateColors(colours: string[], space: string): (share: number) => string;
  export class SVGRenderer {
    render(scene: object, ...rest: unknown[]): this;
  }
  export const SVGStringRenderer: typeof SVGRenderer;
  export const SVGHandler: Handler;
}
