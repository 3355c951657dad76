import type { ReactNode } from "react";
import type { Chart } from "../api/schema";
import { Picture, describe as titleOf } from "../picture";
import { Waiting } from "../results/Waiting";
import { classes, count, stopped } from "../ui/format";
import { Notes } from "../ui/Notes";
import { Empty, Notice } from "../ui/Notice";
import { Prose } from "../ui/Prose";
import type { Drawn, useFigure } from "./useFigure";

const scopeOf = ({ figure: { rows }, sample }: Drawn): string =>
  sample ? `${count(rows, "row")}, from a development sample` : `${rows > 1 ? "All " : ""}${count(rows, "row")}`;

/** Titles name the period that "auto" turned out to be. */
const asDrawn = ({ chart, figure }: Drawn): Chart => ({ ...chart, period: figure.period as Chart["period"] });

/** The picture, with all that there is to say about it. */
export function Drawing({ drawing, paused }: { drawing: ReturnType<typeof useFigure>; paused?: boolean }): ReactNode {
  const { drawn, trouble, busy, wait, again, cancel } = drawing;
  const retry = (
    <button type="button" className="button h-6" onClick={again}>
      Try again
    </button>
  );
  return (
    <div className="relative flex min-h-0 min-w-0 flex-1 flex-col">
      <div role="alert">
        {trouble && (
          <Notice tone={trouble.unfit ? "warn" : "bad"} actions={!trouble.unfit && retry}>
            <Prose>{[trouble.message, trouble.hint].flatMap((text) => (text ? stopped(text) : [])).join(" ")}</Prose>
            {drawn && " (The chart below is from before.)"}
          </Notice>
        )}
      </div>
      <Notes notes={drawn?.warnings?.map((message) => ({ message, warning: true }))} />
      <div
        aria-busy={Boolean(busy)}
        className={classes("veiled flex min-h-0 flex-1 flex-col", Boolean(busy || paused || trouble) && "outdated")}
      >
        {drawn?.figure.empty ? (
          <Empty>{stopped(drawn.figure.empty)}</Empty>
        ) : (
          drawn && (
            <Picture
              chart={asDrawn(drawn)}
              figure={drawn.figure}
              name={drawn.name ?? titleOf(asDrawn(drawn))}
              caption={[`${scopeOf(drawn)}.`, ...drawn.figure.left_out]}
            />
          )
        )}
      </div>
      <footer className="flex min-h-7 shrink-0 items-center justify-between gap-3 px-3 py-0.5 text-xs">
        <p role="status" aria-label="Scope of the chart" className="text-quiet tabular-nums">
          {drawn && (
            <>
              <span className={drawn.sample && "text-warn"} title={drawn.sample?.join("\n")}>
                {scopeOf(drawn)}.
              </span>{" "}
              <span className="text-warn">{drawn.figure.left_out.map(stopped).join(" ")}</span>
            </>
          )}
        </p>
        <Waiting wait={wait} doing="Drawing" cancel="Cancel chart" onCancel={cancel} />
      </footer>
    </div>
  );
}
