import { Database, Globe, type LucideIcon, Share2 } from "lucide-react";
import { answer, api } from "../api/client";
import { currentProject } from "../api/queries";
import type { EditValue } from "../api/schema";
import { tableNamed } from "../explore/entries";
import { get } from "../form/value";
import { toast } from "../ui/toast";
import { endpointUrl, tableUrl } from "../ui/urls";
import type { Editor } from "./Editor";
import { apply } from "./edits";
import type { State } from "./state";

/** The keys that make a pipe more than a draft. */
export const offerKeys = ["share", "publish", "to"] as const;
export type OfferKey = (typeof offerKeys)[number];

type Wording = { icon: LucideIcon; verb: string; stop: string; state: string; link: string; meaning: string };

export const offers: Record<OfferKey, Wording> = {
  share: {
    ...{ icon: Share2, verb: "Share", stop: "Stop sharing", state: "Shared", link: "as" },
    meaning: "Other pipes, the Viewer and the SQL page can read its output by this name.",
  },
  publish: {
    ...{ icon: Globe, verb: "Publish", stop: "Stop publishing", state: "Published", link: "as" },
    meaning: "Its output is served over HTTP, computed for each request. Other pipes can read it by this name too.",
  },
  to: {
    ...{ icon: Database, verb: "Materialize", stop: "Stop materializing", state: "Materialized", link: "into" },
    meaning: "A table of this name is kept equal to its output, and follows its input while the server runs.",
  },
};

export function nameUnder(head: EditValue | undefined, key: OfferKey): string {
  const value = get(head, key);
  return (get(value, "table") ?? value)?.text?.trim() ?? "";
}

/** The name that the open text gives under a key, or "". */
export const offeredAs = (state: State, key: OfferKey): string => nameUnder(state.draft?.outline?.head, key);

/** The page of the endpoint or the table, once the saved pipe has it. */
export function pageOf(editor: Editor, key: OfferKey): string | undefined {
  const [name, saved] = [offeredAs(editor.state, key), currentProject().pipes.find(({ file }) => file === editor.pipeFile)];
  if (key === "publish" && name === saved?.published) return endpointUrl(name);
  return key === "to" && name === saved?.to ? tableUrl(name) : undefined;
}

/** Tables and shared names cannot be alike, so the pipe's own name serves only for the first of them. */
export function suggestedName(editor: Editor, key: OfferKey): string {
  const given = (other: OfferKey): string => offeredAs(editor.state, other);
  const present = given(key) || (key === "publish" && given("share"));
  if (present) return present;
  const isFree = (name: string): boolean =>
    !tableNamed(currentProject(), name) && !offerKeys.some((other) => given(other).toLowerCase() === name.toLowerCase());
  return isFree(editor.pipe) ? editor.pipe : `${editor.pipe}_${key === "to" ? "table" : "output"}`;
}

export async function withdraw(editor: Editor, key: OfferKey): Promise<void> {
  const name = offeredAs(editor.state, key);
  const stillRead = offerKeys.some((other) => other !== key && offeredAs(editor.state, other) === name);
  if (!(await apply(editor, { op: "offer", kind: key })) || stillRead) return;
  const { pipes } = await answer(api.GET("/api/overview", { params: { query: { environment: editor.state.environment } } }));
  const readers = pipes.filter((pipe) => (key === "to" ? pipe.sources?.includes(name) : pipe.pipes?.includes(editor.pipe)));
  if (readers.length > 0) toast(`Check ${readers.map((pipe) => pipe.name).join(", ")} before you save`, `They may read ${name}.`);
}
