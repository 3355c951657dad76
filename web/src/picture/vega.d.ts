import "vega";

// Vega exports these, and its typings leave them out.
declare module "vega" {
  export const textMetrics: { width(item: object, text: string): number };
}
