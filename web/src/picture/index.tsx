import { ImageDown } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { type PointerEvent, type ReactNode, useEffect, useRef, useState } from "react";
import type { Chart, ChartFigure } from "../api/schema";
import { classes, count } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Notice } from "../ui/Notice";
import { complain } from "../ui/toast";
import { useScheme, useSize } from "./hooks";
import type { Shown } from "./show";
import { Highlight, type Pointed, Tooltip } from "./Tooltip";

export { describe } from "./describe";

// React's lazy would hold the first picture back, since it reveals no sooner than 300 ms after a fallback.
const load = (): Promise<typeof import("./show")> => import("./show");

/** Readies the code that draws. A failure shows when a picture needs it. */
export const preloadPicture = (): void =>
  void load()
    .then(({ rehearse }) => rehearse())
    .catch(() => {});

type Props = {
  /** The chart that the figure was worked out for. */
  chart: Chart;
  figure: ChartFigure;
  /** Names a downloaded image, and is its title. */
  name: string;
  /** Goes under a downloaded image. The caller shows it on the page. */
  caption: string[];
};

type Outcome = { settings: string; figure: ChartFigure; kind: string; shown?: Shown; error?: string };

/** Fills its flex parent with a figure. The old picture stays until the new one is ready. */
export function Picture({ chart, figure, name, caption }: Props): ReactNode {
  const [frame, host] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const { width, height } = useSize(frame);
  const scheme = useScheme();
  const [outcome, setOutcome] = useState<Outcome>();
  const [pointed, setPointed] = useState<Pointed>();
  // As text, an equal chart is not drawn again.
  const settings = JSON.stringify(chart);
  const shown = outcome?.shown;
  const live = useRef<Shown>(undefined);

  useEffect(() => {
    if (width === 0 || height === 0) return;
    const chart: Chart = JSON.parse(settings);
    let wanted = true;
    const settle = (result: Pick<Outcome, "shown" | "error">): void => {
      if (!wanted) {
        result.shown?.close();
        return;
      }
      live.current?.close();
      live.current = result.shown;
      host.current?.replaceChildren(result.shown?.element ?? "");
      setPointed(undefined);
      setOutcome({ settings, figure, kind: chart.kind ?? "spec", ...result });
    };
    load()
      .then(({ show }) => (wanted ? show({ chart, figure, width, height }, scheme, setPointed) : undefined))
      .then(
        (shown) => settle({ shown }),
        (error) => settle({ error: error instanceof Error ? error.message : String(error) }),
      );
    return () => {
      wanted = false;
    };
  }, [settings, figure, width, height, scheme, host]);
  useEffect(() => () => live.current?.close(), []);

  const point = ({ clientX, clientY, currentTarget }: PointerEvent): void => {
    if (!shown?.probe) return;
    const { left, top } = currentTarget.getBoundingClientRect();
    const hover = shown.probe(clientX - left, clientY - top);
    setPointed(hover && { ...hover, clientX, clientY });
  };
  return (
    <div
      ref={frame}
      data-chart={outcome?.kind}
      aria-busy={outcome?.figure !== figure || outcome.settings !== settings}
      className="relative min-h-0 min-w-0 flex-1 self-stretch"
    >
      <div
        role="img"
        aria-label={shown?.summary ?? name}
        hidden={!shown}
        tabIndex={shown?.scrolls ? 0 : undefined}
        onScroll={() => setPointed(undefined)}
        className={classes(
          "absolute inset-0",
          !shown?.scrolls ? "overflow-hidden" : shown.probe ? "overflow-y-auto overflow-x-hidden" : "overflow-auto",
        )}
      >
        <div className="relative w-max" onPointerMove={point} onPointerDown={point} onPointerLeave={() => setPointed(undefined)}>
          <div ref={host} />
          {pointed && <Highlight {...pointed} />}
        </div>
      </div>
      {pointed && <Tooltip {...pointed} />}
      {outcome?.error !== undefined && (
        <div role="alert" className="absolute inset-0 overflow-auto">
          <Notice tone="bad">The chart cannot be drawn: {outcome.error}</Notice>
        </div>
      )}
      {shown && shown.warnings.length > 0 && (
        <details className="absolute bottom-0 left-0 max-h-full max-w-full overflow-auto rounded-tr-md bg-page px-2 py-0.5 text-quiet text-xs">
          <summary>{count(shown.warnings.length, "warning")}</summary>
          {shown.warnings.map((warning) => (
            <p key={warning}>{warning}</p>
          ))}
        </details>
      )}
      {shown && (
        <DropdownMenu.Root modal={false}>
          <DropdownMenu.Trigger asChild>
            <IconButton icon={ImageDown} label="Download chart" className="absolute top-0.5 right-2" />
          </DropdownMenu.Trigger>
          <DropdownMenu.Content className="popup" align="end" sideOffset={4}>
            {(["png", "svg"] as const).map((format) => (
              <DropdownMenu.Item
                key={format}
                className="option"
                onSelect={() => shown.download(format, name, caption).catch(complain)}
              >
                {format.toUpperCase()}
              </DropdownMenu.Item>
            ))}
          </DropdownMenu.Content>
        </DropdownMenu.Root>
      )}
    </div>
  );
}
