import {
  ArrowDownUp,
  BookOpen,
  Box,
  Boxes,
  Braces,
  Brush,
  Code,
  Columns3,
  CopyMinus,
  Database,
  Dices,
  Eraser,
  FileOutput,
  Funnel,
  Globe,
  Layers,
  ListEnd,
  LogIn,
  type LucideIcon,
  Merge,
  PaintBucket,
  PanelTop,
  Replace,
  Rows3,
  Shapes,
  Sigma,
  SquareFunction,
  Table2,
  TableProperties,
  Workflow,
} from "lucide-react";
import type { PlanBox, Project } from "../api/schema";

const icons: Record<string, LucideIcon> = {
  sql: Code,
  filter: Funnel,
  select: Columns3,
  compute: SquareFunction,
  sort: ArrowDownUp,
  limit: ListEnd,
  sample: Dices,
  aggregate: Sigma,
  window: PanelTop,
  pivot: TableProperties,
  unpivot: Rows3,
  unnest: Braces,
  join: Merge,
  lookup: BookOpen,
  union: Layers,
  clean: Brush,
  cast: Shapes,
  dedupe: CopyMinus,
  drop_nulls: Eraser,
  fill_nulls: PaintBucket,
  mapping: Replace,
  export: FileOutput,
  use: Boxes,
  source: Table2,
  table: Database,
  endpoint: Globe,
  pipe: Workflow,
  input: LogIn,
};

/** To the server, a kept table is a source like any other. */
export const roleOf = ({ tables }: Project, { role, name }: PlanBox): string =>
  role === "source" && tables.some((table) => table.name === name) ? "table" : role;

/** The icon of a kind of node, or of a box's role. */
export const iconOf = (kind = ""): LucideIcon => icons[kind] ?? Box;

/** Puts the kinds that are used most first, and one that has no icon yet last. */
export const inOrderOfUse = (kinds: string[]): string[] => [
  ...new Set([...Object.keys(icons).filter((kind) => kinds.includes(kind)), ...kinds]),
];
