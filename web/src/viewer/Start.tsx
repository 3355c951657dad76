import { ChartColumn } from "lucide-react";
import type { ReactNode } from "react";
import { useProject } from "../api/queries";
import { tablesOf } from "../explore/entries";
import { Empty } from "../ui/Notice";

const mostOffered = 12;

/** What the Viewer shows until it has a source. */
export function Start({ onSource }: { onSource(source: string): void }): ReactNode {
  const tables = tablesOf(useProject());
  return (
    <Empty>
      <ChartColumn className="!size-7 text-accent" />
      <p className="font-semibold text-[15px] text-ink">
        {tables.length > 0 ? "Choose a source or a saved view" : "Drop a file anywhere to add a source"}
      </p>
      <p>Filter, pivot and chart all of its rows. Nothing here changes the data.</p>
      <div className="flex flex-wrap justify-center gap-1.5">
        {tables.slice(0, mostOffered).map(({ name }) => (
          <button key={name} type="button" className="button text-ink" onClick={() => onSource(name)}>
            {name}
          </button>
        ))}
      </div>
    </Empty>
  );
}
