import type { ReactNode } from "react";
import { Link } from "wouter";
import { useRun } from "../api/queries";
import type { RunNode } from "../api/schema";
import { Log } from "../results/Log";
import { Facts } from "../ui/Facts";
import { count, duration, moment } from "../ui/format";
import { Empty } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Status } from "../ui/Status";
import { pipeUrl, tableUrl } from "../ui/urls";
import { Panel } from "./Panel";

export function RunPage({ id }: { id: string }): ReactNode {
  const { data, error } = useRun(id);
  if (!data) return <Page title={`Run ${id}`}>{error && <Empty>{error.message}</Empty>}</Page>;
  const { run, nodes, log } = data;
  const facts = {
    Started: moment(run.started),
    Took: duration(run.seconds),
    Environment: run.environment,
    From: `${run.trigger}, by ${run.user}`,
    Commit: run.commit,
    Fingerprint: data.fingerprint,
    Command: run.command,
  };
  return (
    <Page title={`Run ${id}`} status={<Status status={run.status} />}>
      <div className="overflow-auto">
        <div className="mx-auto grid max-w-6xl gap-5 p-5 *:min-w-0">
          <Facts facts={facts} />
          <Panel title="Nodes">
            <table className="list-table">
              <thead>
                <tr>
                  <th>Node</th>
                  <th>Status</th>
                  <th className="text-right">Rows</th>
                  <th className="w-1/2">Details</th>
                </tr>
              </thead>
              <tbody>
                {nodes.map((node) => (
                  <NodeRow key={node.name} node={node} />
                ))}
              </tbody>
            </table>
          </Panel>
          <Panel title="Log">
            <Log lines={log} />
          </Panel>
        </div>
      </div>
    </Page>
  );
}

function NodeRow({ node }: { node: RunNode }): ReactNode {
  const [pipe = "", name] = node.name.replace(/\(.*\)/, "").split(".");
  const failing = node.tests?.filter((test) => test.failures > 0) ?? [];
  const tests =
    node.tests &&
    (failing.map((test) => `${test.name} fails on ${count(test.failures, "row")}`).join(", ") ||
      `${count(node.tests.length, "test")} passed`);
  return (
    <tr>
      <td>
        {name ? (
          <Link className="link" href={node.table ? tableUrl(node.table) : pipeUrl(pipe, "", name)}>
            {node.name}
          </Link>
        ) : (
          node.name
        )}
      </td>
      <td>
        <Status status={node.status}>{node.reused ? "Up to date" : undefined}</Status>
      </td>
      <td className="text-right tabular-nums">
        {node.rows?.toLocaleString("en") ?? <span className="text-quiet">not counted</span>}
      </td>
      <td className={node.error ? "text-bad" : "text-quiet"}>
        {node.error ??
          [node.file, node.table && `table ${node.table}`, node.sampled && "from a sample", node.note, tests]
            .filter(Boolean)
            .join(" · ")}
      </td>
    </tr>
  );
}
