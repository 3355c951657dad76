import { useEffectEvent, useLayoutEffect, useState } from "react";
import { answer, api } from "../api/client";
import type { Chart, ChartFigure, PreviewTarget } from "../api/schema";
import { Panel, type Wait } from "../state/panel";

/** A figure, with the settings that it was made for. */
export type Drawn = { chart: Chart; figure: ChartFigure; sample?: string[]; warnings?: string[]; name?: string };

export type Trouble = { message: string; hint?: string; unfit?: boolean };

type Drawing = {
  /** The last figure that came. It stays while another is awaited, or cannot be had. */
  drawn?: Drawn;
  /** Why the last question got no figure. */
  trouble?: Trouble;
  busy?: boolean;
  wait?: Wait;
};

type Question = { target: PreviewTarget; version: unknown; chart?: Chart; name?: string };

/** Asks for a figure whenever the question changes. Without a chart it asks nothing. */
export function useFigure({ target, version, chart, name }: Question): Drawing & { again(): void; cancel(): void } {
  const [drawing, setDrawing] = useState<Drawing>({});
  const [panel] = useState(() => new Panel((wait) => setDrawing((before) => ({ ...before, wait }))));
  const [tries, setTries] = useState(0);
  const fail = (trouble?: Trouble): void => setDrawing(({ drawn }) => ({ drawn, trouble }));

  const draw = useEffectEvent(async (): Promise<void> => {
    if (!chart) return fail();
    const asked = panel.ask((call) => answer(api.POST("/api/figures/{panel}", { ...call, body: { ...target, chart } })));
    setDrawing(({ drawn, trouble }) => ({ drawn, trouble, busy: true }));
    try {
      const charted = await asked;
      if (!charted) return;
      const { figure, sample, warnings, unfit, problems } = charted;
      if (figure) setDrawing({ drawn: { chart, figure, sample, warnings, name } });
      else fail(unfit ? { ...unfit, unfit: true } : (problems[0] ?? { message: "There are no rows to draw" }));
    } catch (error) {
      fail(error as Error);
    }
  });

  // Most edits of a draft leave these rows alone, and the version tells of those that do not.
  const question = JSON.stringify([{ ...target, drafts: undefined, moves: undefined }, chart]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: these are the reasons to ask again
  useLayoutEffect(() => {
    void draw();
    return () => panel.cancel();
  }, [panel, question, version, tries]);

  const cancel = (): void => {
    panel.cancel();
    fail({ message: "The chart was cancelled" });
  };
  return { ...drawing, again: () => setTries(tries + 1), cancel };
}
