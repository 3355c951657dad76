import type { ReactNode } from "react";
import { Link } from "wouter";
import { useRuns } from "../api/queries";
import { useEnvironment } from "../state/settings";
import { count, duration, moment } from "../ui/format";
import { Status } from "../ui/Status";
import { runUrl } from "../ui/urls";

/** The runs of the editor and of the command line, newest first. */
export function RunList({ pipe = "", limit }: { pipe?: string; limit: number }): ReactNode {
  const environment = useEnvironment();
  const { data: runs, error } = useRuns(environment, pipe, limit);
  if (!runs?.length)
    return <p className="p-3 text-quiet">{error?.message ?? (runs && `Nothing has run in ${environment} yet.`)}</p>;
  return (
    <table className="list-table">
      <thead>
        <tr>
          {["Run", "Status", "Started", "From", "Pipes", "Wrote"].map((heading) => (
            <th key={heading}>{heading}</th>
          ))}
          <th className="text-right">Took</th>
        </tr>
      </thead>
      <tbody className="whitespace-nowrap tabular-nums">
        {runs.map(({ id, status, started, trigger, pipes, seconds, files, rows, tables, error }) => (
          <tr key={id}>
            <td>
              <Link className="link" href={runUrl(id)}>
                Run {id}
              </Link>
            </td>
            <td>
              <Status status={status} />
            </td>
            <td>{moment(started)}</td>
            <td>{trigger}</td>
            <td className="w-full whitespace-normal">
              {pipes.join(", ")}
              {error && <p className="line-clamp-2 break-all text-bad">{error}</p>}
            </td>
            <td className="text-quiet">
              {[files && `${count(files, "file")}, ${count(rows, "row")}`, tables && count(tables, "table")]
                .filter(Boolean)
                .join("; ") || "nothing"}
            </td>
            <td className="text-right">{duration(seconds)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
