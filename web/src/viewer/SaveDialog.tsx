import type { ReactNode } from "react";
import { useProject, useSavedViews } from "../api/queries";
import type { PresentSaved, PresentShelf, View } from "../api/schema";
import { tableNamed } from "../explore/entries";
import { ShelfDialog } from "../explore/ShelfDialog";
import { deleteView, sameName, savedAt, saveView } from "../explore/shelves";
import { toast } from "../ui/toast";
import { go, savedViewUrl } from "../ui/urls";

export function SaveDialog({ view, open, onClose }: { view: View; open?: PresentSaved; onClose(): void }): ReactNode {
  const project = useProject();
  const views = useSavedViews().data ?? [];
  // The server lets no view change its source. Mending one whose source is gone must.
  const mends = (there?: PresentSaved): boolean =>
    Boolean(there && there === open && !sameName(there.view.source, view.source) && !tableNamed(project, there.view.source));

  const outcome = (shelf: PresentShelf): { action: string; note?: string } => {
    const there = savedAt(views, shelf);
    if (there && (mends(there) || sameName(there.view.source, view.source))) {
      return { action: "Update", note: `This replaces the settings of the saved view “${there.name}”.` };
    }
    return { action: "Save", note: "A view keeps the settings, the open tab and the chart, but no rows." };
  };
  const save = async (shelf: PresentShelf): Promise<void> => {
    const replaced = mends(savedAt(views, shelf)) ? open : undefined;
    if (replaced) await deleteView(replaced);
    try {
      await saveView(shelf, view);
    } catch (refusal) {
      if (replaced) await saveView(replaced, replaced.view);
      throw refusal;
    }
    go(savedViewUrl(shelf.folder, shelf.name));
    toast(`Saved “${shelf.name}”`);
  };
  return <ShelfDialog title="Save view" initial={open ?? { folder: "", name: "" }} {...{ outcome, onClose }} onSubmit={save} />;
}
