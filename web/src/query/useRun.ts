import { useEffect, useState } from "react";
import { useStore } from "zustand";
import { useChanges } from "../api/changes";
import type { PreviewProblem } from "../api/schema";
import { type Mark, marksIn, type Selected } from "../code";
import { Previewer } from "../state/previewer";
import { useEnvironment } from "../state/settings";
import { box } from "./Answer";
import { addRecent } from "./kept";

/** A press of Run: what was run, where it stood in which text, and how long it took if it gave rows. */
type Run = Selected & { whole: string; environment: string; attempt: string; files: number; tables: number; seconds?: number };

export type Running = {
  previewer: Previewer;
  last?: Run;
  busy: boolean;
  /** The run's problems, each with its span in the whole text if it has one. */
  problems: (PreviewProblem & { mark?: Mark })[];
  failure?: string;
  /** The files or the tables may have changed since the run. A chart or a download reads them anew, and so may differ from its rows. */
  outdated: boolean;
  run(whole: string, selected: Selected): Promise<void>;
};

export function useRun(): Running {
  const environment = useEnvironment();
  const files = useChanges((changes) => changes.files);
  const tables = useChanges((changes) => changes.tables);
  const [previewer] = useState(() => new Previewer());
  const [last, setLast] = useState<Run>();
  useEffect(() => previewer.cancel, [previewer]);
  const busy = useStore(previewer.store, ({ since }) => Boolean(since));
  const latest = useStore(previewer.store, ({ latest }) => (latest?.look.query?.attempt === last?.attempt ? latest : undefined));
  if (last && last.seconds === undefined && latest?.rows?.columns.length && !latest.rows.unfit)
    setLast({ ...last, seconds: latest.rows.seconds });

  const run = async (whole: string, selected: Selected): Promise<void> => {
    const query = { sql: selected.text, attempt: crypto.getRandomValues(new Uint32Array(2)).join("-") };
    setLast({ from: selected.from, text: selected.text, whole, environment, files, tables, attempt: query.attempt });
    addRecent(query.sql);
    // A sort or a search belongs to the query that it was made on.
    await previewer.show({ environment, box, query }, box, query.sql === last?.text ? undefined : { sample: {}, search: "" });
  };
  const problems = (latest?.rows?.problems ?? []).map((problem) => {
    const [mark] = marksIn("query", last?.text ?? "", [problem]);
    // The server's advice for this is meant for a pipe.
    const hint = problem.message.startsWith("only one SELECT") ? "select one of them, and run the selection" : problem.hint;
    return { ...problem, hint, mark: mark && last && { ...mark, from: last.from + mark.from, to: last.from + mark.to } };
  });
  const outdated = Boolean(last && (last.files !== files || (latest?.rows?.live && last.tables !== tables)));
  return { previewer, last, busy, problems, failure: latest?.failure, outdated, run };
}
