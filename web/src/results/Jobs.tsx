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

export function JobControls(): ReactNode {
  const { pipe } = useEditor();
  const ended = usePart((state) => state.jobs.some((job) => job.status !== "running"));
  const reuse = useSettings((settings) => settings.reuseDownloads);
  const clear = (): unknown => answer(api.DELETE("/api/jobs", { params: { query: { pipe } } })).catch(complain);
  return (
    <>
      <label className="mr-2 flex items-center gap-2 text-quiet">
        <input
          type="checkbox"
          checked={reuse}
          onChange={(event) => useSettings.setState({ reuseDownloads: event.target.checked })}
        />
        Reuse downloads from the last hour
      </label>
      <button type="button" className="button" disabled={!ended} onClick={clear}>
        <Eraser /> Clear
      </button>
    </>
  );
}

/** The runs of this pipe that the server has started, live. */
export function Jobs(): ReactNode {
  const jobs = usePart((state) => state.jobs);
  if (jobs.length === 0) {
    return (
      <Empty>
        A run saves the pipe, tests its rows and writes its files and its table.
        <ActionButton name="run" label="Run the pipe" />
      </Empty>
    );
  }
  return (
    // A reversed column keeps the end in sight as lines arrive, unless the user has scrolled up.
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div role="log" aria-label="Runs" tabIndex={0} className="flex min-h-0 flex-col-reverse overflow-auto">
      <div>
        {jobs.map((job) => (
          <Job key={job.id} job={job} />
        ))}
      </div>
    </div>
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
