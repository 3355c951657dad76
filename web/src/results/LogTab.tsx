import { Eraser } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { answer, api } from "../api/client";
import type { JobState } from "../api/schema";
import { ActionButton } from "../editor/ActionButtons";
import { useEditor, usePart } from "../editor/context";
import { useSettings } from "../state/settings";
import { duration } from "../ui/format";
import { Empty } from "../ui/Notice";
import { Status } from "../ui/Status";
import { complain } from "../ui/toast";
import { runUrl } from "../ui/urls";
import { Log } from "./Log";

export function LogTab(): ReactNode {
  const { pipe } = useEditor();
  const jobs = usePart((state) => state.jobs);
  const reuse = useSettings((settings) => settings.reuseDownloads);
  const clear = (): unknown => answer(api.DELETE("/api/jobs", { params: { query: { pipe } } })).catch(complain);
  return (
    <>
      <div className="flex h-9 shrink-0 items-center justify-between border-b pr-2 pl-3">
        <label className="flex items-center gap-2 text-quiet">
          <input
            type="checkbox"
            checked={reuse}
            onChange={(event) => useSettings.setState({ reuseDownloads: event.target.checked })}
          />
          Reuse downloads from the last hour
        </label>
        <button type="button" className="button" disabled={jobs.every((job) => job.status === "running")} onClick={clear}>
          <Eraser /> Clear
        </button>
      </div>
      {jobs.length === 0 ? (
        <Empty>
          A run saves the pipe, tests its rows and writes its files.
          <ActionButton name="run" label="Run the pipe" />
        </Empty>
      ) : (
        // A reversed column keeps the end in sight as lines arrive, unless the user has scrolled up.
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <div role="log" aria-label="Runs" tabIndex={0} className="flex min-h-0 flex-col-reverse overflow-auto">
          <div>
            {jobs.map((job) => (
              <Job key={job.id} job={job} />
            ))}
          </div>
        </div>
      )}
    </>
  );
}

function Job({ job }: { job: JobState }): ReactNode {
  const { targets, environment, sampled } = job.order;
  const done = job.nodes.filter(({ status }) => status !== "pending" && status !== "running").length;
  return (
    <article>
      <header className="sticky top-0 flex items-center gap-3 border-y bg-well px-3 py-1">
        <Status status={job.status}>{job.crashed ? "The engine crashed" : undefined}</Status>
        <span className="flex-1 truncate">
          {targets?.join(", ")} in {environment}
          {sampled && ", on the sample"}
        </span>
        <span className="text-quiet tabular-nums">
          {job.status === "running" ? `${done} of ${job.nodes.length} nodes` : duration(job.seconds)}
        </span>
        {job.run_id && (
          <Link className="link" href={runUrl(job.run_id)}>
            Run {job.run_id}
          </Link>
        )}
      </header>
      <Log lines={job.log} />
      {job.activity.map(({ label, share }) => (
        <p key={label} className="px-3 pb-1.5 font-mono text-quiet text-xs">
          {label}… {share !== null && `${Math.floor(share * 100)}%`}
        </p>
      ))}
    </article>
  );
}
