import { Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { announce } from "../api/changes";
import { answer, api } from "../api/client";
import type { TableState, TableVersion } from "../api/schema";
import { useEnvironment } from "../state/settings";
import { ask } from "../ui/ask";
import { count, grouped, moment } from "../ui/format";
import { Empty } from "../ui/Notice";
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

export function Versions({ state }: { state: TableState }): ReactNode {
  const environment = useEnvironment();
  if (state.versions.length === 0) return <Empty>Nothing has been written to it in {environment} yet.</Empty>;
  return (
    <div className="overflow-auto">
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
          {state.versions.map((each, i) => (
            <tr key={each.version}>
              <td className="text-right">{each.version}</td>
              <td>{moment(each.at)}</td>
              <td>{causes[each.cause] ?? each.cause}</td>
              <td className="text-right">{grouped(each.rows)}</td>
              <td className="whitespace-normal text-quiet [overflow-wrap:anywhere]">{each.note}</td>
              <td className="!py-1 text-right">
                {i === 0 ? (
                  <span className="badge text-quiet">Latest</span>
                ) : (
                  <button
                    type="button"
                    className="button h-6"
                    aria-label={`Roll back to version ${each.version}`}
                    onClick={() => rollBack(environment, state, each).catch(complain)}
                  >
                    <Undo2 /> Roll back
                  </button>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
