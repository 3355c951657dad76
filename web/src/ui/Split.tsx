import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef } from "react";
import { useSettings } from "../state/settings";
import { classes } from "./format";

type Props = { name: string; initial: number; stacked?: boolean; children: [ReactNode, ReactNode] };

const least = 15;
const keySteps: Record<string, number> = { ArrowLeft: -2, ArrowUp: -2, ArrowRight: 2, ArrowDown: 2 };

/** Two panes, with a line between them that can be dragged. */
export function Split({ name, initial, stacked, children: [first, second] }: Props): ReactNode {
  const whole = useRef<HTMLDivElement>(null);
  const size = useSettings((settings) => settings.panes[name] ?? initial);
  const resize = (percent: number): void =>
    void useSettings.setState(({ panes }) => ({ panes: { ...panes, [name]: Math.min(100 - least, Math.max(least, percent)) } }));
  const drag = (event: PointerEvent): void => {
    const box = whole.current?.getBoundingClientRect();
    if (!box || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
    resize(100 * (stacked ? (event.clientY - box.top) / box.height : (event.clientX - box.left) / box.width));
  };
  const nudge = (event: KeyboardEvent): void => resize(size + (keySteps[event.key] ?? 0));
  const pane = "flex min-h-0 min-w-0 flex-col";
  return (
    <div ref={whole} className={classes("flex min-h-0 min-w-0 flex-1", stacked && "flex-col")}>
      <div className={pane} style={{ flex: `0 0 ${size}%` }}>
        {first}
      </div>
      <hr
        tabIndex={0}
        aria-label={`Size of the ${name}`}
        aria-orientation={stacked ? "horizontal" : "vertical"}
        aria-valuenow={Math.round(size)}
        className={classes(
          "z-10 box-content shrink-0 touch-none border-0 bg-clip-content bg-line hover:bg-accent",
          stacked ? "-my-1 h-px cursor-row-resize py-1" : "-mx-1 h-auto w-px cursor-col-resize px-1",
        )}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={drag}
        onKeyDown={nudge}
      />
      <div className={classes(pane, "flex-1")}>{second}</div>
    </div>
  );
}
