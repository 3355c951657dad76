import { FileUp, Plus, Settings } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useOverview, useProject, useRuns } from "../api/queries";
import type { PreviewSummary } from "../api/schema";
import { askToDiscard, discardDocument, unsavedFiles, useDocuments } from "../state/documents";
import { useEnvironment } from "../state/settings";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Status } from "../ui/Status";
import { complain } from "../ui/toast";
import { definitionUrl, fileUrl, nameOfFile, pipeUrl, sourceUrl } from "../ui/urls";
import { newPipe } from "./newPipe";
import { Panel } from "./Panel";
import { ProjectGraph } from "./ProjectGraph";
import { RunList } from "./RunList";
import { SavedViews } from "./SavedViews";
import { Endpoints, Tables } from "./Served";
import { chooseFiles } from "./Uploads";

const recent = 8;

export function Home(): ReactNode {
  const project = useProject();
  const environment = useEnvironment();
  const last = useRuns(environment, "", recent).data?.[0];
  const overview = useOverview(environment, `${last?.id} ${last?.status}`).data;
  const settings = (
    <Link className="button bare" href={fileUrl("penstock.yaml")}>
      <Settings /> Settings
    </Link>
  );
  return (
    <Page title="Overview" actions={settings}>
      <Unsaved />
      <div className="overflow-auto">
        <div className="mx-auto grid max-w-7xl grid-cols-[3fr_2fr] items-start gap-5 p-5 *:min-w-0">
          {project.pipes.length + project.sources.length + project.tables.length === 0 ? (
            <div className="col-span-2 grid justify-items-center gap-3 rounded-lg border border-edge border-dashed p-14 text-quiet">
              <FileUp className="!size-7 text-accent" />
              <p className="font-semibold text-[15px] text-ink">Drop a file anywhere to begin</p>
              <p>CSV, JSON, Parquet or XLSX. It is copied to data/, and becomes a table.</p>
            </div>
          ) : (
            <div className="col-span-2 h-80 overflow-hidden rounded-lg border">
              {overview && <ProjectGraph project={project} summaries={overview.pipes} />}
            </div>
          )}
          <div className="grid gap-5 *:min-w-0">
            <Pipes summaries={overview?.pipes ?? []} />
            <SavedViews />
          </div>
          <div className="grid gap-5 *:min-w-0">
            <Sources />
            <Tables />
            <Endpoints />
          </div>
          {overview && overview.problems.length > 0 && (
            <div className="col-span-2">
              <Panel title="Problems">
                {overview.problems.map(({ file = "", line, message }) => (
                  <Notice key={`${file}${line}${message}`} tone="bad">
                    {/\.ya?ml$/i.test(file) ? (
                      <Link className="underline" href={definitionUrl(file, line)}>
                        {file}:{line ?? 1}
                      </Link>
                    ) : (
                      file
                    )}{" "}
                    {message}
                  </Notice>
                ))}
              </Panel>
            </div>
          )}
          <div className="col-span-2">
            <Panel title="Recent runs">
              <RunList limit={recent} />
            </Panel>
          </div>
        </div>
      </div>
    </Page>
  );
}

/** Tells of unsaved work that the list of pipes does not show. */
function Unsaved(): ReactNode {
  useDocuments();
  return unsavedFiles()
    .filter((path) => !path.startsWith("pipes/"))
    .map((path) => {
      const discard = async (): Promise<unknown> => (await askToDiscard([path])) && discardDocument(path);
      const action = (
        <button type="button" className="button" onClick={() => discard().catch(complain)}>
          Discard…
        </button>
      );
      return (
        <Notice key={path} tone="warn" actions={action}>
          <Link className="underline" href={fileUrl(path)}>
            {path}
          </Link>{" "}
          has unsaved changes.
        </Notice>
      );
    });
}

function Pipes({ summaries }: { summaries: PreviewSummary[] }): ReactNode {
  const { pipes } = useProject();
  useDocuments();
  const unsaved = unsavedFiles().filter((path) => path.startsWith("pipes/"));
  const drafts = unsaved
    .filter((file) => !pipes.some((pipe) => pipe.file === file))
    .map((file) => ({ file, name: nameOfFile(file), description: "" }));
  const create = (
    <button type="button" className="button primary" onClick={() => newPipe().catch(complain)}>
      <Plus /> New pipe
    </button>
  );
  return (
    <Panel title="Pipes" action={create}>
      <ul className="divide-y">
        {[...drafts, ...pipes].map(({ file, name, description }) => {
          const summary = summaries.find((other) => other.name === name);
          return (
            <li key={file}>
              <Link href={pipeUrl(name)} className="flex items-center gap-3 px-3 py-2 hover:bg-well">
                <span className="min-w-28 shrink-0 font-medium text-accent">{file.replace(/^pipes\/|\.[^.]*$/g, "")}</span>
                <span className="flex-1 truncate text-quiet">{description}</span>
                {unsaved.includes(file) && <span className="text-warn">Unsaved</span>}
                {summary && <Standing summary={summary} />}
              </Link>
            </li>
          );
        })}
      </ul>
      {drafts.length + pipes.length === 0 && (
        <p className="p-3 text-quiet">A pipe is a chain of small steps from sources to files.</p>
      )}
    </Panel>
  );
}

function Standing({ summary: { name, invalid, cause, exports } }: { summary: PreviewSummary }): ReactNode {
  const { published, to } = useProject().pipes.find((pipe) => pipe.name === name) ?? {};
  // An endpoint answers from its current input, so a pipe that does nothing else waits for no run.
  if (published && !to && !exports && !invalid && cause) return <span className="shrink-0 text-quiet">Computed on request</span>;
  return (
    <span title={cause}>
      <Status status={invalid ? "failed" : cause ? "stale" : "finished"}>
        {invalid ? "Invalid" : cause ? "Stale" : "Up to date"}
      </Status>
    </span>
  );
}

function Sources(): ReactNode {
  const { sources } = useProject();
  const add = (
    <button type="button" className="button" onClick={chooseFiles}>
      <FileUp /> Add a file
    </button>
  );
  return (
    <Panel title="Sources" action={add}>
      <ul className="divide-y">
        {sources.map(({ name, location, sample }) => (
          <li key={name}>
            <Link href={sourceUrl(name)} className="flex items-center gap-3 px-3 py-2 hover:bg-well">
              <span className="min-w-28 shrink-0 font-medium text-accent">{name}</span>
              <span className="flex-1 truncate text-quiet">{location || "a download"}</span>
              {sample && <span className="text-warn">Sampled</span>}
            </Link>
          </li>
        ))}
      </ul>
      {sources.length === 0 && <p className="p-3 text-quiet">Each file in data/ is a source.</p>}
    </Panel>
  );
}
