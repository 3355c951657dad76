import type { ReactNode } from "react";
import { Link } from "wouter";
import { useSavedViews } from "../api/queries";
import { count } from "../ui/format";
import { Notice } from "../ui/Notice";
import { exploreUrl, savedViewUrl, viewerUrl } from "../ui/urls";
import { Panel } from "./Panel";

const mostListed = 8;

export function SavedViews(): ReactNode {
  const { data: views, error } = useSavedViews();
  const create = (
    <Link className="button" href={viewerUrl()}>
      New view
    </Link>
  );
  return (
    <Panel title="Saved views" action={create}>
      {error && <Notice tone="bad">{error.message}</Notice>}
      <ul className="divide-y">
        {views?.slice(0, mostListed).map(({ folder, name, problem }) => (
          <li key={savedViewUrl(folder, name)}>
            <Link href={savedViewUrl(folder, name)} className="flex items-center gap-3 px-3 py-2 hover:bg-well">
              <span className="flex-1 truncate font-medium text-accent">{name}</span>
              {problem && <span className="text-bad">Invalid</span>}
              <span className="max-w-2/5 truncate text-quiet">{folder}</span>
            </Link>
          </li>
        ))}
      </ul>
      {views && views.length > mostListed && (
        <Link href={`${exploreUrl}?kind=view`} className="block border-t px-3 py-2 text-quiet hover:bg-well">
          All {count(views.length, "view")}…
        </Link>
      )}
      {views?.length === 0 && <p className="p-3 text-quiet">A view keeps the Viewer's filters, pivot and chart, and no rows.</p>}
    </Panel>
  );
}
