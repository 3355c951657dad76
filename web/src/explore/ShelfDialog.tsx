import { type FormEvent, type KeyboardEvent, type ReactNode, useState } from "react";
import type { ApiError } from "../api/client";
import { useProject, useSavedViews } from "../api/queries";
import type { PresentShelf } from "../api/schema";
import { Dialog, DialogButtons } from "../ui/Dialog";
import { Picker } from "../ui/Picker";
import { Trouble } from "../ui/Trouble";
import { byFolder, entriesOf } from "./entries";

type Props = {
  title: string;
  initial: PresentShelf;
  /** The button's label, and what to know before pressing it. */
  outcome(shelf: PresentShelf): { action: string; note?: string };
  onSubmit(shelf: PresentShelf): Promise<void>;
  onClose(): void;
};

/** Enter submits the folder as typed, unless an option is marked. The picker would turn "Sales" into its only match, "Sales/Old". */
function keepEnter(event: KeyboardEvent): void {
  if (event.key === "Enter" && !(event.target as Element).hasAttribute("aria-activedescendant")) event.stopPropagation();
}

/** Asks where a view is to be kept, and stays open with the server's reason if that is refused. */
export function ShelfDialog({ title, initial, outcome, onSubmit, onClose }: Props): ReactNode {
  const [typed, setTyped] = useState(initial);
  const [refusal, setRefusal] = useState<ApiError>();
  const [busy, setBusy] = useState(false);
  const folders = byFolder(entriesOf(useProject(), useSavedViews().data ?? [])).flatMap(([value]) => (value ? { value } : []));
  const steps = typed.folder.split("/").flatMap((step) => step.trim() || []);
  const shelf = { name: typed.name.trim(), folder: steps.join("/") };
  const { action, note } = outcome(shelf);

  const change = (part: Partial<PresentShelf>): void => {
    setTyped({ ...typed, ...part });
    setRefusal(undefined);
  };
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    setBusy(true);
    onSubmit(shelf)
      .then(onClose, setRefusal)
      .finally(() => setBusy(false));
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <form className="grid gap-3" onSubmit={submit}>
        <label className="grid gap-1 font-medium">
          Name
          <input
            data-autofocus
            className="input font-normal"
            value={typed.name}
            onChange={(event) => change({ name: event.target.value })}
            onFocus={(event) => event.target.select()}
          />
        </label>
        <div className="grid gap-1" onKeyDownCapture={keepEnter}>
          <span className="font-medium">Folder</span>
          <Picker
            label="Folder"
            value={typed.folder}
            options={folders}
            placeholder="None. Choose one, or type a new one such as Sales/Monthly"
            onChange={(folder) => change({ folder })}
          />
        </div>
        <p role="status" className="min-h-5 break-words text-quiet">
          {!refusal && note}
        </p>
        <Trouble problem={refusal} />
        <DialogButtons onClose={onClose}>
          <button type="submit" className="button primary" disabled={!shelf.name || busy}>
            {action}
          </button>
        </DialogButtons>
      </form>
    </Dialog>
  );
}
