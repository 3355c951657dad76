import { Database, Save } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { Link } from "wouter";
import { useOverview, useProject } from "../api/queries";
import { Code, marksIn, offsetOf } from "../code";
import { textChanged } from "../state/document";
import { inTurn, readDocument, saveDocument, update, useDocuments } from "../state/documents";
import { useEnvironment } from "../state/settings";
import { Conflict } from "../ui/Conflict";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Prose } from "../ui/Prose";
import { complain } from "../ui/toast";
import { tableUrl } from "../ui/urls";

export function FilePage({ path }: { path: string }): ReactNode {
  const table = useProject().tables.find(({ definition, of }) => path.startsWith("tables/") && definition === path && !of);
  const actions = table && (
    <Link className="button" href={tableUrl(table.name)}>
      <Database /> Open the table
    </Link>
  );
  return (
    <Page title={path} actions={actions}>
      <FileEditor path={path} title="Changes take effect when they are saved." />
    </Page>
  );
}

/** Edits a definition as text. */
export function FileEditor({ path, title, placeholder }: { path: string; title: string; placeholder?: string }): ReactNode {
  const document = useDocuments((documents) => documents[path]);
  const [failure, setFailure] = useState<string>();
  const [project, overview] = [useProject(), useOverview(useEnvironment(), "").data];
  const problems = useMemo(
    () => (overview?.problems ?? project.problems).filter(({ file }) => file === path),
    [overview, project, path],
  );
  const saved = document?.saved.text ?? "";
  const marks = useMemo(() => marksIn(path, saved, problems), [path, saved, problems]);
  const line = Number(new URLSearchParams(location.search).get("line"));
  const loaded = Boolean(document);
  const reveal = useMemo(
    () => (loaded && line ? { offset: offsetOf(useDocuments.getState()[path]?.text ?? "", line) } : undefined),
    [loaded, path, line],
  );
  useEffect(() => {
    inTurn(() => readDocument(path)).catch((error: Error) => setFailure(error.message));
    const listener = (event: KeyboardEvent): void => {
      if (!(event.ctrlKey || event.metaKey) || event.key !== "s") return;
      event.preventDefault();
      save(path);
    };
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, [path]);
  if (!document) return failure && <Notice tone="bad">{failure}</Notice>;
  return (
    <>
      <div className="flex h-10 shrink-0 items-center justify-between gap-3 border-b pr-2 pl-3">
        <span className="truncate text-quiet">{title}</span>
        <button type="button" className="button" disabled={!textChanged(document)} onClick={() => save(path)}>
          <Save /> Save
        </button>
      </div>
      <Conflict path={path} />
      <Code
        label={path}
        language="yaml"
        whole
        undoes
        value={document.text}
        onChange={(text) => update(path, (now) => ({ ...now, text }))}
        {...{ marks, placeholder, reveal }}
      />
      {problems.map(({ line, message, hint }) => (
        <Notice key={`${line}${message}`} tone="bad">
          <Prose>{`Line ${line ?? 1}: ${message}${hint ? ` — ${hint}` : ""}`}</Prose>
        </Notice>
      ))}
    </>
  );
}

function save(path: string): void {
  inTurn(() => saveDocument(path)).catch(complain);
}
