import { type ReactNode, useRef, useState } from "react";
import type { Chart, PreviewTarget, TabularColumn } from "../api/schema";
import { classes } from "../ui/format";
import { Controls } from "./Controls";
import { Drawing } from "./Drawing";
import { type Choice, KindButtons } from "./KindButtons";
import { shapes } from "./kinds";
import { SpecEditor } from "./SpecEditor";
import { dropped, withKind } from "./settings";
import { starterSpec } from "./starter";
import { suggest } from "./suggest";
import { useFigure } from "./useFigure";

type Props = {
  target: PreviewTarget;
  /** The chart is asked for again when this changes. It must change when the target's drafts give other rows. */
  version?: unknown;
  columns: TabularColumn[];
  /** Without one, a chart is suggested. */
  chart?: Chart;
  onChange: (chart: Chart) => void;
  name?: string;
  /** They stand above the settings. */
  actions?: ReactNode;
  /** The rows are about to change, so nothing is asked and the picture fades. */
  paused?: boolean;
  /** Tells one chart from another, so that none takes up the settings of the one before. */
  identity?: string;
};

/** Chooses and draws a chart of all of a target's rows. */
export function ChartPane(props: Props): ReactNode {
  const { target, version, columns, chart = suggest(columns), onChange, name, actions, paused, identity } = props;
  const ready = !paused && (props.chart || columns.length > 0);
  const drawing = useFigure({ target, version, name, chart: ready ? chart : undefined });
  const [fault, setFault] = useState<string>();
  const shelved = useRef<{ identity?: string; settings: Chart }>({ settings: {} });

  const choose = (choice: Choice): void => {
    const all = { ...(shelved.current.identity === identity && shelved.current.settings), ...chart };
    const next = choice === "spec" ? { spec: all.spec ?? starterSpec(all, columns) } : withKind(all, choice, columns);
    shelved.current = { identity, settings: dropped(all, next) };
    onChange(next);
  };
  const { drawn, busy, trouble } = drawing;
  const chosenPeriod = !busy && !trouble && drawn?.chart.period === "auto" ? drawn.figure.period : undefined;
  const isSpec = chart.spec !== undefined;
  return (
    <section aria-label="Chart" className="flex min-h-0 min-w-0 flex-1 flex-col">
      <KindButtons chosen={isSpec ? "spec" : chart.kind} onChoose={choose} />
      <div className="flex min-h-0 flex-1">
        <div className={classes("flex shrink-0 flex-col border-r", isSpec ? "w-2/5 max-w-xl" : "w-60")}>
          {actions && <div className="flex shrink-0 flex-wrap items-center gap-1 border-b px-2 py-1.5">{actions}</div>}
          {isSpec && <SpecEditor key={identity} spec={chart.spec} onChange={(spec) => onChange({ spec })} onFault={setFault} />}
          {chart.kind && (
            <div key={identity} className="grid content-start gap-1 overflow-auto py-2 pr-2 pl-3">
              <Controls shape={shapes[chart.kind]} {...{ chart, columns, chosenPeriod, onChange }} />
            </div>
          )}
        </div>
        <Drawing drawing={fault ? { ...drawing, trouble: { message: fault, unfit: true } } : drawing} paused={paused} />
      </div>
    </section>
  );
}
