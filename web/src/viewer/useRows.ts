import { useEffect, useEffectEvent, useMemo, useState } from "react";
import { useChanges } from "../api/changes";
import { type ApiError, answer, api } from "../api/client";
import type { PreviewProblem, PreviewRows, PreviewTarget, View } from "../api/schema";
import { type Cells, isClipped } from "../grid/table";
import { Panel, type Wait } from "../state/panel";
import { asTable } from "./settings";
import { useTarget } from "./useColumns";

export type Shown = { target: PreviewTarget; rows: PreviewRows; total?: number };

export type ViewRows = {
  /** The last rows of this source that came. They stay while others are awaited, or cannot be had. */
  shown?: Shown;
  /** Why the view as it is now has no rows. */
  problems: Omit<PreviewProblem, "code">[];
  busy: boolean;
  wait?: Wait;
  /** The rows come from a table, and some table has changed since. */
  outdated: boolean;
  again(): void;
  cancel(): void;
};

type State = { shown?: Shown; answered?: object; problems: ViewRows["problems"] };

/** Keeps the first rows of a view up to date while they are wanted, and then counts them all. */
export function useRows(view: View, wanted: boolean): ViewRows {
  const [target, files] = [useTarget(asTable(view)), useChanges((changes) => changes.files)];
  const [attempt, setAttempt] = useState(0);
  const question = useMemo(() => ({ target, files, attempt, tables: useChanges.getState().tables }), [target, files, attempt]);
  const [state, setState] = useState<State>({ problems: [] });
  const [wait, setWait] = useState<Wait>();
  const [panel] = useState(() => new Panel(setWait));
  const fail = (problems: State["problems"]): void => setState(({ shown }) => ({ shown, answered: question, problems }));

  const ask = useEffectEvent(async (asked: typeof question) => {
    if (state.answered === asked) return;
    setWait(undefined);
    try {
      const rows = await panel.ask((call) => answer(api.POST("/api/previews/{panel}", { ...call, body: asked.target })));
      if (rows?.problems.length) fail(rows.problems);
      else if (rows) setState({ shown: { target: asked.target, rows, total: rows.total }, answered: asked, problems: [] });
    } catch (error) {
      fail([error as ApiError]);
    }
  });
  useEffect(() => {
    if (wanted) void ask(question);
    return () => panel.cancel();
  }, [panel, question, wanted]);

  const current = state.answered === question;
  const shown = state.shown?.target.view?.source === view.source || !current ? state.shown : undefined;
  const uncounted = wanted && current && state.problems.length === 0 && shown?.rows.more && shown.total === undefined && shown;
  useEffect(() => {
    if (!uncounted) return;
    const counter = new Panel();
    counter
      .ask((call) => answer(api.POST("/api/counts/{panel}", { ...call, body: uncounted.target })))
      .then((counted) => counted && setState((now) => ({ ...now, shown: { ...uncounted, total: counted.rows } })))
      .catch(() => undefined); // the rows then stay uncounted, and say so
    return () => counter.cancel();
  }, [uncounted]);

  const tablesChanged = useChanges((changes) => changes.tables !== question.tables);

  return {
    shown,
    outdated: current && tablesChanged && Boolean(shown?.rows.live),
    problems: current ? state.problems : [],
    busy: !current,
    wait: wanted && !current ? wait : undefined,
    again: () => setAttempt(attempt + 1),
    cancel() {
      panel.cancel();
      fail([{ message: "The preview was cancelled" }]);
    },
  };
}

const copier = new Panel();

/** A view's rows are not stored, so uncut ones are computed again from the top, and must agree with those on screen. */
export async function wholeRows({ target, rows: { rows, clip } }: Shown, first: number, last: number): Promise<Cells[]> {
  const atHand = rows.slice(first, last + 1);
  if (!atHand.some((cells) => cells.some((cell) => isClipped(cell, clip)))) return atHand;
  const body = { ...target, whole: last + 1 };
  const again = await copier.ask((call) => answer(api.POST("/api/previews/{panel}", { ...call, body })));
  if (!again || again.problems[0]) throw new Error(again?.problems[0]?.message ?? "A later request took its place");
  const whole = again.rows.slice(first);
  const agrees = (cell: string | null, full?: string | null): boolean =>
    cell === full || (cell !== null && isClipped(cell, clip) && Boolean(full?.startsWith(cell)));
  if (atHand.every((cells, row) => cells.every((cell, column) => agrees(cell, whole[row]?.[column])))) return whole;
  throw new Error("The rows came in another order this time. Sort them, and select them once more.");
}
