import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { useProject } from "../api/queries";
import type { Table, TableState } from "../api/schema";
import { Panel } from "../home/Panel";
import { postingLine } from "../serving/curl";
import { Figures } from "../serving/Figures";
import { ColumnList, Copyable, useIsServed } from "../serving/parts";
import { Tokens } from "../serving/Tokens";
import { Facts } from "../ui/Facts";
import { grouped, moment, stopped } from "../ui/format";
import { Prose } from "../ui/Prose";
import { Status } from "../ui/Status";
import { pipeUrl } from "../ui/urls";

export function About({ table, state }: { table: Table; state: TableState }): ReactNode {
  const { rows, changed, key, retention, columns, writers } = state;
  const facts = {
    Rows: rows === null ? "not counted" : grouped(rows),
    "Last change": changed ? moment(changed) : "never",
    Key: key?.join(", "),
    Retention: retention,
  };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section aria-label="About the table" tabIndex={0} className="overflow-auto">
      <div className="grid gap-4 p-3 *:min-w-0">
        <Facts facts={facts} />
        {writers.length > 0 && (
          <Panel title="Filled by">
            <ul className="divide-y">
              {writers.map((writer) => (
                <Writer key={writer.pipe} writer={writer} />
              ))}
            </ul>
          </Panel>
        )}
        <Panel title="Columns">
          <ColumnList columns={columns} none="They are not known until it has been filled." />
        </Panel>
        {table.declared && <Events state={state} />}
      </div>
    </section>
  );
}

function Writer({ writer: { pipe, current, cause, at, note, failure } }: { writer: TableState["writers"][number] }): ReactNode {
  const [status, standing] = failure
    ? ["failed", "Failed"]
    : current
      ? ["finished", "Current"]
      : ["stale", at ? "Behind" : "Not run yet"];
  return (
    <li className="grid gap-1 break-words px-3 py-2 *:min-w-0">
      <div className="flex justify-between gap-3">
        <Link className="link truncate font-medium" href={pipeUrl(pipe)}>
          {pipe}
        </Link>
        <Status status={status}>{standing}</Status>
      </div>
      {at && <Prose className="text-quiet">{`${moment(at)}: ${note}`}</Prose>}
      <Prose className={failure ? "text-bad" : "text-quiet"}>{stopped(failure ?? cause ?? "its rows equal its output")}</Prose>
    </li>
  );
}

function Events({ state: { name, columns } }: { state: TableState }): ReactNode {
  const { environment } = useProject();
  const [opened] = useState(() => new Date());
  if (!useIsServed()) return <p className="text-quiet">This server takes events for {environment} only.</p>;
  return (
    <>
      <Panel title="Post an event">
        <div className="grid gap-3 p-3 *:min-w-0">
          <Copyable
            name="the curl line"
            text={postingLine(`${location.origin}/v1/events/${encodeURIComponent(name)}`, columns, opened)}
          />
          <Figures kind="table" name={name} />
        </div>
      </Panel>
      <Tokens right="append" name={name} />
    </>
  );
}
