import { ChartColumn, Database, FolderPen, Globe, Table2, Telescope, Trash2, Workflow } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { PresentSaved } from "../api/schema";
import { ask } from "../ui/ask";
import { label, sentence } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Prose } from "../ui/Prose";
import { complain, toast } from "../ui/toast";
import { viewerUrl } from "../ui/urls";
import type { Entry } from "./entries";
import { deleteView } from "./shelves";

const icons = { view: Telescope, pipe: Workflow, endpoint: Globe, table: Database, source: Table2 };

async function askToDelete(saved: PresentSaved): Promise<void> {
  const detail = "Its settings are lost. The data stays as it is.";
  if (!(await ask({ title: `Delete the view “${saved.name}”?`, detail, action: "Delete" }))) return;
  await deleteView(saved);
  toast(`Deleted “${saved.name}”`);
}

export function EntryRow({ entry, onMove }: { entry: Entry; onMove(saved: PresentSaved): void }): ReactNode {
  const { kind, name, detail, url, table, saved, problem } = entry;
  const Icon = saved?.view.tab === "chart" ? ChartColumn : icons[kind];
  return (
    <li className="grid min-h-9 grid-cols-[minmax(0,2fr)_4rem_minmax(0,3fr)_8rem] items-center gap-3 pr-1.5 hover:bg-well">
      <Link href={url} title={name} className="flex items-center gap-2 self-stretch pl-3 font-medium text-accent hover:underline">
        <Icon className="text-quiet" />
        <span className="truncate">{name}</span>
      </Link>
      <span className="text-quiet">{label(kind)}</span>
      {problem ? (
        <Prose className="break-words py-1.5 text-bad">{sentence(problem)}</Prose>
      ) : (
        <span title={detail} className="truncate text-quiet">
          {detail}
        </span>
      )}
      <div className="flex justify-end">
        {table && (
          <Link href={viewerUrl(table)} aria-label={`Open in Viewer: ${name}`} className="button bare">
            Open in Viewer
          </Link>
        )}
        {saved && (
          <>
            <IconButton icon={FolderPen} label={`Rename or move ${name}`} onClick={() => onMove(saved)} />
            <IconButton icon={Trash2} label={`Delete ${name}`} onClick={() => askToDelete(saved).catch(complain)} />
          </>
        )}
      </div>
    </li>
  );
}
