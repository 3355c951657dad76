import { useQuery } from "@tanstack/react-query";
import { type FormEvent, type ReactNode, useState } from "react";
import { answer, api } from "../api/client";
import { useProject } from "../api/queries";
import type { Edit } from "../api/schema";
import { Dialog, DialogButtons } from "../ui/Dialog";
import { useSettled } from "../ui/hooks";
import { Trouble } from "../ui/Trouble";
import { useEditor } from "./context";
import { apply } from "./edits";
import { patience } from "./Feedback";
import { type OfferKey, offeredAs, offers, suggestedName } from "./offers";
import { isExport } from "./state";

/** Asks under which name a pipe is to be shared, published or materialized, and says at once what stands in the way. */
export function OfferDialog({ kind, onClose }: { kind: OfferKey; onClose: () => void }): ReactNode {
  const editor = useEditor();
  const { state } = editor;
  const [typed, setTyped] = useState(() => suggestedName(editor, kind));
  const [node, setNode] = useState(state.draft?.output ?? "");
  const name = typed.trim();
  const editOf = (name: string): Edit => ({ op: "offer", kind, name, node });
  const tried = useSettled(name, patience);
  const { error: refusal } = useQuery({
    queryKey: ["offer", editOf(tried)],
    queryFn: () => answer(api.POST("/api/draft", { body: { ...editor.subject(), file: state.file, edits: [editOf(tried)] } })),
    gcTime: 0,
  });
  const problem = (tried === name && refusal) || undefined;
  const existing = useProject().tables.find((table) => table.name.toLowerCase() === name.toLowerCase());
  const joins = kind === "to" && existing && !problem && existing.name !== offeredAs(state, kind);
  const outputs = state.draft?.boxes.filter(
    ({ id, role, of }) => id === node || ((role === "node" || of) && !isExport(state, id)),
  );

  const submit = async (event: FormEvent): Promise<void> => {
    event.preventDefault();
    if (await apply(editor, editOf(name))) onClose();
  };
  const { verb, meaning } = offers[kind];
  return (
    <Dialog title={`${verb} ${editor.pipe}`} onClose={onClose}>
      <form className="grid gap-3 *:min-w-0" onSubmit={submit}>
        <p className="text-quiet">{meaning}</p>
        <label className="grid gap-1 font-medium">
          Name
          <input
            data-autofocus
            className="input font-normal"
            spellCheck={false}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
            onFocus={(event) => event.target.select()}
          />
        </label>
        {kind === "publish" && <code className="truncate text-quiet text-xs">GET /v1/pipes/{encodeURIComponent(name)}.json</code>}
        {joins && <p className="text-warn">This table exists. The pipe's rows will stand beside those that it has.</p>}
        <label className="grid gap-1 font-medium">
          Output
          <select className="input font-normal" value={node} onChange={(event) => setNode(event.target.value)}>
            {outputs?.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        </label>
        <p className="text-quiet">The output stays this node when you add others. Nothing takes effect until you save.</p>
        <Trouble problem={problem} />
        <DialogButtons onClose={onClose}>
          <button type="submit" className="button primary" disabled={!name || Boolean(problem)}>
            {verb}
          </button>
        </DialogButtons>
      </form>
    </Dialog>
  );
}
