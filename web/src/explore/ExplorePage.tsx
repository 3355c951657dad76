import { Folder, Plus, Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { navigate, useSearch } from "wouter/use-browser-location";
import { useProject, useSavedViews } from "../api/queries";
import type { PresentSaved } from "../api/schema";
import { label } from "../ui/format";
import { Empty, Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { exploreUrl, viewerUrl } from "../ui/urls";
import { EntryRow } from "./EntryRow";
import { byFolder, entriesOf, kinds, matches } from "./entries";
import { ShelfDialog } from "./ShelfDialog";
import { moveView } from "./shelves";

function show(search: string, kind: string): void {
  const query = new URLSearchParams({ ...(search && { search }), ...(kind && { kind }) });
  navigate(query.size > 0 ? `${exploreUrl}?${query}` : exploreUrl, { replace: true });
}

export function ExplorePage(): ReactNode {
  const { data: views, error, isPending } = useSavedViews();
  const [moving, setMoving] = useState<PresentSaved>();
  const query = new URLSearchParams(useSearch());
  const [search, kind] = [query.get("search") ?? "", kinds.find((name) => name === query.get("kind")) ?? ""];
  const all = entriesOf(useProject(), views ?? []);
  const found = all.filter((entry) => matches(entry, search));
  const ofKind = (name: string): typeof found => found.filter((entry) => !name || entry.kind === name);
  const folders = byFolder(ofKind(kind));
  return (
    <Page title="Explore">
      {error && <Notice tone="bad">The saved views cannot be listed: {error.message}</Notice>}
      <div className="overflow-auto [scrollbar-gutter:stable]">
        <div className="mx-auto grid max-w-6xl gap-4 p-5 *:min-w-0">
          <div className="flex items-center gap-1">
            <label className="input mr-2 flex w-80 items-center gap-2">
              <Search className="text-quiet" />
              <input
                type="search"
                aria-label="Search the project"
                placeholder="Search the project"
                className="min-w-0 flex-1 outline-none"
                value={search}
                onChange={(event) => show(event.target.value, kind)}
              />
            </label>
            {["", ...kinds].map((name) => (
              <button key={name} type="button" className="toggle" aria-pressed={name === kind} onClick={() => show(search, name)}>
                {name ? `${label(name)}s` : "All"} <span className="text-quiet text-xs tabular-nums">{ofKind(name).length}</span>
              </button>
            ))}
            <Link href={viewerUrl()} className="button primary ml-auto">
              <Plus /> New view
            </Link>
          </div>
          {!isPending &&
            folders.map(([folder, entries]) => (
              <section key={folder} aria-label={folder || "In no folder"} className="overflow-hidden rounded-lg border">
                <h2 className="flex h-9 items-center gap-2 border-b bg-well px-3 font-semibold">
                  {folder && <Folder className="text-quiet" />}
                  <span className="truncate">{folder.replaceAll("/", " / ") || "In no folder"}</span>
                </h2>
                <ul className="divide-y">
                  {entries.map((entry) => (
                    <EntryRow key={entry.url} entry={entry} onMove={setMoving} />
                  ))}
                </ul>
              </section>
            ))}
          {!isPending && folders.length === 0 && <Nothing {...{ search, kind }} bare={all.length === 0} />}
        </div>
      </div>
      {moving && (
        <ShelfDialog
          title="Rename or move the view"
          initial={moving}
          outcome={({ folder }) => ({
            action: folder === moving.folder ? "Rename" : "Move",
            note: "Links to its present name and folder will stop working.",
          })}
          onSubmit={(to) => moveView(moving, to)}
          onClose={() => setMoving(undefined)}
        />
      )}
    </Page>
  );
}

function Nothing({ search, kind, bare }: { search: string; kind: string; bare: boolean }): ReactNode {
  if (bare) return <Empty>There is nothing here yet. Drop a CSV, JSON, Parquet or XLSX file anywhere to add a source.</Empty>;
  return (
    <Empty>
      {search ? `${kind ? `No ${kind}` : "Nothing"} matches “${search}”.` : `There are no ${kind}s yet.`}
      {!search && kind === "view" && " Filter, pivot or chart a source in the Viewer, and press Save view."}
      <button type="button" className="button" onClick={() => show("", "")}>
        Show everything
      </button>
    </Empty>
  );
}
