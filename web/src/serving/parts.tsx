import { Copy } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useProject } from "../api/queries";
import type { DiagDiagnostic, TabularColumn } from "../api/schema";
import { useEnvironment } from "../state/settings";
import { copy } from "../ui/files";
import { typeName } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Notice } from "../ui/Notice";
import { Prose } from "../ui/Prose";
import { definitionUrl } from "../ui/urls";

export function Copyable({ text, name }: { text: string; name: string }): ReactNode {
  return (
    <div className="flex items-start rounded-md border bg-well">
      <pre className="min-w-0 flex-1 whitespace-pre-wrap p-2 text-xs leading-5 [overflow-wrap:anywhere]">{text}</pre>
      <IconButton icon={Copy} label={`Copy ${name}`} className="m-1" onClick={() => copy(text)} />
    </div>
  );
}

export function ColumnList({ columns, none }: { columns: TabularColumn[]; none: string }): ReactNode {
  if (columns.length === 0) return <p className="p-3 text-quiet">{none}</p>;
  return (
    <dl className="px-3 py-1.5">
      {columns.map(({ name, type }) => (
        <div key={name} className="flex justify-between gap-3 py-0.5">
          <dt className="truncate">{name}</dt>
          <dd className="max-w-3/5 truncate text-quiet" title={type}>
            {typeName(type)}
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Problems({ problems }: { problems: DiagDiagnostic[] }): ReactNode {
  return problems.map(({ file, line, message, hint }) => (
    <Notice key={`${file}${line}${message}`} tone="bad">
      {file && (
        <>
          <Link className="underline" href={definitionUrl(file, line)}>
            {file}:{line ?? 1}
          </Link>{" "}
        </>
      )}
      <Prose>{hint ? `${message} — ${hint}` : message}</Prose>
    </Notice>
  ));
}

/** The routes under /v1/ belong to one environment, whichever the top bar shows. */
export function useIsServed(): boolean {
  return useEnvironment() === useProject().environment;
}
