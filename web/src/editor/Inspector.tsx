import { Ellipsis } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useProject } from "../api/queries";
import type { PlanBox } from "../api/schema";
import { iconOf, roleOf } from "../canvas/kinds";
import { aboutTable } from "../explore/entries";
import { Prose } from "../ui/Prose";
import { pipeUrl, sourceUrl, tableUrl } from "../ui/urls";
import { ActionButton, ActionMenu, nodeActions } from "./ActionButtons";
import { useEditor, usePart, useSelectedAfterRows } from "./context";
import { HeadForm, NodeForm } from "./Forms";
import { BoxSummary, PipeSummary } from "./Summary";
import { boxOf, nodeOf } from "./state";

export function Inspector(): ReactNode {
  const editor = useEditor();
  const id = useSelectedAfterRows();
  const box = usePart((state) => boxOf(state, id));
  const node = usePart((state) => (box?.role === "node" ? nodeOf(state, id) : undefined));
  const frozen = usePart((state) => state.frozen);
  const project = useProject();
  const kind = node?.kind ?? (box && roleOf(project, box)) ?? (editor.within ? "template" : "pipe");
  const Icon = iconOf(kind);
  return (
    <section aria-label="Inspector" className="flex min-h-0 flex-1 flex-col contain-size">
      <div className="flex h-10 shrink-0 items-center gap-2 border-b pr-2 pl-3">
        <Icon className="text-accent" />
        <h2 className="truncate font-semibold">{box?.name ?? editor.state.file}</h2>
        <span className="flex-1 text-quiet">{kind.replace("_", " ")}</span>
        {node && (
          <div className="flex">
            {kind === "use" && <ActionButton name="open" label className="mr-2" />}
            <ActionButton name="runNode" />
            <ActionButton name="rename" />
            <ActionButton name="showSql" />
            <ActionButton name="delete" />
            <ActionMenu label="All actions on this node" icon={Ellipsis} names={nodeActions} />
          </div>
        )}
      </div>
      <div className="flex min-h-0 flex-1">
        {/* A code editor is costly to make, so sql nodes share one. */}
        <div key={kind === "sql" ? "" : id} inert={frozen} className="min-w-0 flex-1 overflow-auto p-3 inert:opacity-50">
          {node ? <NodeForm node={node} /> : box ? <About box={box} /> : <HeadForm />}
        </div>
        <aside
          aria-label="Summary"
          className="grid w-[31%] shrink-0 content-start gap-3 overflow-auto border-l bg-well p-3 *:min-w-0"
        >
          {box ? <BoxSummary key={id} id={box.id} /> : <PipeSummary />}
        </aside>
      </div>
    </section>
  );
}

/** Tells of a box that has no settings here. */
function About({ box }: { box: PlanBox }): ReactNode {
  const project = useProject();
  const problems = usePart((state) => state.problems).filter((problem) => problem.box === box.id);
  const source = project.sources.find(({ name }) => box.role === "source" && name === box.name);
  const pipe = project.pipes.find(
    ({ shared_as }) => box.role === "pipe" && shared_as?.some((name) => name.toLowerCase() === box.name.toLowerCase()),
  );
  const table = project.tables.find(({ name }) => box.role === "source" && name === box.name);
  const about = {
    node: "",
    rejects: `The rows that ${box.of} turned away. A node can read them as \`${box.name}\`.`,
    output: `An output that the component ${box.of} exposes.`,
    source: table ? aboutTable(project, table) : `The rows of ${source?.location ? `\`${source.location}\`` : "a file"}.`,
    pipe: pipe?.description || "The output of another pipe.",
    input: "An input of the template, with the rows that this use gives it.",
  };
  return (
    <div className="grid justify-items-start gap-3">
      <Prose>{about[box.role]}</Prose>
      {problems.map(({ message }) => (
        <Prose key={message} className="text-bad">
          {message}
        </Prose>
      ))}
      {source && (
        <Link className="link" href={sourceUrl(source.name)}>
          How it is read, its options and its sample
        </Link>
      )}
      {table && (
        <Link className="link" href={tableUrl(table.name)}>
          Its versions, and what fills it
        </Link>
      )}
      {pipe && (
        <Link className="link" href={pipeUrl(pipe.name)}>
          Open {pipe.name}
        </Link>
      )}
      <ActionButton name="add" label="Add a node that reads it" />
    </div>
  );
}
