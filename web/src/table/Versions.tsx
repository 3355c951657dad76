import { useQuery } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { announce } from "../api/changes";
import { answer, api } from "../api/client";
import type { TableState, TableVersion } from "../api/schema";
import { useEnvironment } from "../state/settings";
import { ask } from "../ui/ask";
import { count, grouped, moment } from "../ui/format";
import { Empty, Notice } from "../ui/Notice";
import { complain, toast } from "../ui/toast";

const causes: Record<string, string> = {
  events: "Events",
  append: "A file",
  rebuild: "A rebuild",
  update: "An update",
  delete: "A deletion",
  rollback: "A rollback",
  "clean-up": "A clean-up",
};

async function rollBack(environment: string, { name, writers }: TableState, { version, at, rows }: TableVersion): Promise<void> {
  const detail = [
    `In ${environment}, it will hold the ${count(rows, "row")} that it had on ${moment(at)}, and none that came later.`,
    "This can be undone for as long as the present version is kept.",
    ...(writers.length > 0
      ? ["A pipe that fills it rebuilds its own rows at its next run, which under this server may be at once."]
      : []),
  ].join(" ");
  if (!(await ask({ title: `Roll ${name} back to version ${version}?`, detail, action: "Roll back" }))) return;
  await answer(api.POST("/api/table/rollbacks", { body: { environment, name, version } }));
  announce("tables");
  toast(`${name} has the rows of version ${version} again`);
}

const step = 100;

export function Versions({ state }: { state: TableState }): ReactNode {
  const [environment, { name }] = [useEnvironment(), state];
  // The list holds still under the pointer, or a click would land on another version.
  const [pointedAt, setPointedAt] = useState(false);
  const [most, setMost] = useState(step);
  const {
    data: versions,
    error,
    refetch,
  } = useQuery({
    queryKey: ["table", environment, name, "versions"],
    queryFn: () => answer(api.GET("/api/table/versions", { params: { query: { environment, name } } })),
    enabled: (query) => !pointedAt || !query.state.data,
  });
  if (!versions) return error && <Notice tone="bad">{error.message}</Notice>;
  if (versions.length === 0) return <Empty>Nothing has been written to it in {environment} yet.</Empty>;
  return (
    <div className="overflow-auto" onPointerEnter={() => setPointedAt(true)} onPointerLeave={() => setPointedAt(false)}>
      <table className="list-table" aria-label="Versions">
        <thead>
          <tr>
            <th className="text-right">Version</th>
            <th>Made</th>
            <th>By</th>
            <th className="text-right" title="A key or a retention may hide some of them">
              Rows stored
            </th>
            <th className="w-full">Note</th>
            <th>
              <span className="sr-only">Action</span>
            </th>
          </tr>
        </thead>
        <tbody className="whitespace-nowrap tabular-nums">
          {versions.slice(0, most).map((each) => (
            <tr key={each.version}>
              <td className="text-right">{each.version}</td>
              <td>{moment(each.at)}</td>
              <td>{causes[each.cause] ?? each.cause}</td>
              <td className="text-right">{grouped(each.rows)}</td>
              <td className="whitespace-normal text-quiet [overflow-wrap:anywhere]">{each.note}</td>
              <td className="!py-1 h-8 text-right">
                {each.version >= state.version ? (
                  <span className="badge text-quiet">Latest</span>
                ) : (
                  <button
                    type="button"
                    className="button h-6"
                    aria-label={`Roll back to version ${each.version}`}
                    onClick={() => rollBack(environment, state, each).then(() => refetch(), complain)}
                  >
                    <Undo2 /> Roll back
                  </button>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {versions.length > most && (
        <button type="button" className="button m-3" onClick={() => setMost(most + 10 * step)}>
          Show older ones
        </button>
      )}
    </div>
  );
}
