import type { ReactNode } from "react";
import { Link } from "wouter";
import { useSearch } from "wouter/use-browser-location";
import { useSavedViews } from "../api/queries";
import { savedAt } from "../explore/shelves";
import { sentence } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Prose } from "../ui/Prose";
import { exploreUrl } from "../ui/urls";
import { addressIn } from "./address";
import { Viewer } from "./Viewer";

/** The address is the only place that holds the applied settings, so a reload, Back and a copied link all keep them. */
export function ViewerPage(): ReactNode {
  const { shelf, view, damaged } = addressIn(useSearch());
  const { data: views = [], error, isPending } = useSavedViews();
  if (shelf && isPending) return <Page title="Viewer">{null}</Page>;
  const saved = shelf && savedAt(views, shelf);
  return (
    <Viewer {...{ views, saved }} view={view ?? saved?.view ?? { source: "" }}>
      {error && <Notice tone="bad">The saved views cannot be listed: {error.message}</Notice>}
      {damaged && (
        <Notice tone="warn">The settings in this link cannot be read, so none are applied. It may have been cut short.</Notice>
      )}
      {shelf && !saved && !error && (
        <Notice tone="warn">
          There is no saved view named “{shelf.name}”{shelf.folder && ` in ${shelf.folder}`}. It may have been moved or deleted:{" "}
          <Link className="underline" href={`${exploreUrl}?kind=view`}>
            see all views
          </Link>
          .
        </Notice>
      )}
      {saved?.problem && (
        <Notice tone="bad">
          <Prose>{`This view's settings cannot be read. ${sentence(saved.problem)}. Mend that file, or set the view up again and save it.`}</Prose>
        </Notice>
      )}
    </Viewer>
  );
}
