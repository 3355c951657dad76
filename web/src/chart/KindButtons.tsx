import {
  Braces,
  ChartArea,
  ChartBar,
  ChartColumn,
  ChartGantt,
  ChartLine,
  ChartNoAxesCombined,
  ChartPie,
  ChartScatter,
  Funnel,
  Gauge,
  Grid3x3,
  Hash,
  LayoutDashboard,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import { type Kind, shapes } from "./kinds";

export type Choice = Kind | "spec";

const groups: Record<string, Partial<Record<Choice, LucideIcon>>> = {
  "Basic charts": {
    bars: ChartColumn,
    lines: ChartLine,
    area: ChartArea,
    pie: ChartPie,
    treemap: LayoutDashboard,
    scatter: ChartScatter,
  },
  "Composed charts": { bars_line: ChartNoAxesCombined, waterfall: ChartGantt, funnel: Funnel, heatmap: Grid3x3 },
  "Charts of one number": { kpi: Hash, gauge: Gauge, bullet: ChartBar },
  "Written by hand": { spec: Braces },
};

export function KindButtons({ chosen, onChoose }: { chosen?: Choice; onChoose: (choice: Choice) => void }): ReactNode {
  return (
    <div className="@container flex shrink-0 divide-x overflow-x-auto border-b py-1">
      {Object.entries(groups).map(([group, icons]) => (
        <fieldset key={group} aria-label={group} className="flex shrink-0 px-1.5">
          {(Object.entries(icons) as [Choice, LucideIcon][]).map(([choice, Icon]) => {
            const name = choice === "spec" ? "Vega-Lite" : shapes[choice].name;
            return (
              <button
                key={choice}
                type="button"
                title={name}
                aria-pressed={choice === chosen}
                className="flex @3xl:min-w-11 items-center justify-center @6xl:gap-1.5 gap-0.5 whitespace-nowrap rounded-md @6xl:px-2 px-1.5 @3xl:@max-6xl:py-0.5 py-1.5 text-quiet text-xs leading-3.5 hover:bg-hover hover:text-ink aria-pressed:bg-accent-wash aria-pressed:text-accent @max-6xl:flex-col"
                onClick={() => choice !== chosen && onChoose(choice)}
              >
                <Icon />
                <span className="@max-3xl:sr-only">{name}</span>
              </button>
            );
          })}
        </fieldset>
      ))}
    </div>
  );
}
