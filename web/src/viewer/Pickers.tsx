import type { ReactNode } from "react";
import { useProject } from "../api/queries";
import type { PresentSaved } from "../api/schema";
import { byFolder, tableGroups, tablesOf } from "../explore/entries";
import { go, savedViewUrl, viewerUrl } from "../ui/urls";

type Props = {
  views: PresentSaved[];
  saved?: PresentSaved;
  source: string;
  onSource(source: string): void;
  children?: ReactNode;
};

export function Pickers({ views, saved, source, onSource, children }: Props): ReactNode {
  const tables = tablesOf(useProject());
  return (
    <div className="grid shrink-0 grid-cols-[auto_minmax(0,1fr)] items-center gap-2 border-b p-3">
      <label htmlFor="saved-view" className="text-quiet">
        View
      </label>
      <select
        id="saved-view"
        className="input"
        value={saved ? savedViewUrl(saved.folder, saved.name) : ""}
        onChange={(event) => go(event.target.value || viewerUrl(source))}
      >
        <option value="">New view</option>
        {byFolder(views).map(([folder, held]) => (
          <optgroup key={folder} label={folder || "In no folder"}>
            {held.map(({ folder, name }) => (
              <option key={name} value={savedViewUrl(folder, name)}>
                {name}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
      <label htmlFor="view-source" className="text-quiet">
        Source
      </label>
      <select id="view-source" className="input" value={source} onChange={(event) => onSource(event.target.value)}>
        {!tables.some(({ name }) => name === source) && <option value={source}>{source || "Choose…"}</option>}
        {Object.entries(tableGroups).map(([kind, title]) => {
          const names = tables.flatMap((table) => (table.kind === kind ? table.name : []));
          return (
            names.length > 0 && (
              <optgroup key={kind} label={title}>
                {names.map((name) => (
                  <option key={name} value={name}>
                    {name}
                  </option>
                ))}
              </optgroup>
            )
          );
        })}
      </select>
      <div className="col-span-2 empty:hidden">{children}</div>
    </div>
  );
}
