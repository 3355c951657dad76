import {
  Ban,
  ChartColumn,
  Code,
  Copy,
  FileCode,
  FileDown,
  FileUp,
  FolderOpen,
  type LucideIcon,
  Maximize,
  Network,
  Pencil,
  Pin,
  Play,
  Plus,
  Redo2,
  RotateCcw,
  Save,
  Search,
  Telescope,
  Trash2,
  Undo2,
  Unlink,
} from "lucide-react";
import { currentProject } from "../api/queries";
import type { PreviewProblem } from "../api/schema";
import { get } from "../form/value";
import { ask } from "../ui/ask";
import { complain } from "../ui/toast";
import { go, pipeUrl, viewerUrl } from "../ui/urls";
import type { Editor } from "./Editor";
import { apply, arrangeNodes, redo, undo } from "./edits";
import { cancelRun, deletePipe, discard, exportScript, run, save, saveAs, unsavedIn } from "./files";
import { type OfferKey, offeredAs, offers, pageOf, withdraw } from "./offers";
import { isExport, isSampled, nodeOf, outputShown, runningJob, viewed } from "./state";

export type Action = {
  label: string;
  icon: LucideIcon;
  /** Those with Ctrl work while typing, too. */
  keys?: string[];
  enabled: boolean;
  run: () => unknown;
};

export const hasUnsaved = (editor: Editor): boolean => unsavedIn(editor).length > 0;

export type ActionName =
  | "palette"
  | "add"
  | "rename"
  | "duplicate"
  | "delete"
  | "open"
  | "detach"
  | "pin"
  | OfferKey
  | `${OfferKey}Stop`
  | "endpoint"
  | "table"
  | "showChart"
  | "viewer"
  | "showSql"
  | "showYaml"
  | "arrange"
  | "fit"
  | "undo"
  | "redo"
  | "save"
  | "saveAs"
  | "discard"
  | "import"
  | "bundle"
  | "deletePipe"
  | "run"
  | "runNode"
  | "runShown"
  | "runFull"
  | "force"
  | "cancel";

/** The one list behind the buttons, the menus, the palette and the keys. */
export function actions(editor: Editor): Record<ActionName, Action> {
  const { state, document, within } = editor;
  const node = nodeOf(state, state.selected);
  const name = node?.name ?? "";
  const [editable, job] = [Boolean(state.draft) && !state.frozen, runningJob(state)];
  const [ofNode, runnable] = [editable && Boolean(node), !job && Boolean(state.draft?.outline?.nodes.length)];
  const saved = currentProject().pipes.find(({ file }) => file === editor.pipeFile);
  const shared = saved?.shared_as?.[0] ?? saved?.to;
  const palette = (kind: "add" | "all") => (): void =>
    editor.store.setState({ dialog: { palette: kind, site: { from: viewed(state) } } });
  const action = (label: string, icon: LucideIcon, enabled: boolean, run: () => unknown, ...keys: string[]): Action => ({
    label,
    icon,
    enabled,
    run,
    keys,
  });
  const offerable = editable && !within && Boolean(state.draft?.outline?.nodes.length);
  const offer = (key: OfferKey): Action =>
    action(`${offers[key].verb}${offeredAs(state, key) && " under another name"}…`, offers[key].icon, offerable, () =>
      editor.store.setState({ dialog: { offer: key } }),
    );
  const stop = (key: OfferKey): Action =>
    action(offers[key].stop, Ban, editable && Boolean(offeredAs(state, key)), () => withdraw(editor, key));
  const visit = (label: string, key: OfferKey, url = pageOf(editor, key)): Action =>
    action(label, offers[key].icon, Boolean(url), () => go(url ?? ""));
  return {
    palette: action("Find an action or a node", Search, true, palette("all"), "Ctrl+K"),
    add: action("Add node", Plus, editable, palette("add"), "A"),
    rename: action("Rename", Pencil, ofNode, () => rename(editor, name), "F2"),
    duplicate: action("Duplicate", Copy, ofNode, () => apply(editor, { op: "duplicate", node: name }), "D"),
    delete: action("Delete", Trash2, ofNode, () => apply(editor, { op: "delete", node: name }), "Delete", "Backspace"),
    open: action(
      "Open component",
      FolderOpen,
      Boolean(node && get(get(node.body, "use"), "template")?.text),
      () => openComponent(editor, name),
      "O",
    ),
    detach: action("Detach from its template", Unlink, ofNode && !within && Boolean(get(node?.body, "use")), () =>
      apply(editor, { op: "detach", node: name }),
    ),
    pin: action("Make it the output", Pin, offerable && ofNode && name !== state.draft?.output && !isExport(state, name), () =>
      apply(editor, { op: "pin", node: name }),
    ),
    share: offer("share"),
    publish: offer("publish"),
    to: offer("to"),
    shareStop: stop("share"),
    publishStop: stop("publish"),
    toStop: stop("to"),
    endpoint: visit("Open its endpoint", "publish"),
    table: visit("Open its table", "to"),
    showChart: action("Show as a chart", ChartColumn, Boolean(viewed(state)), () => editor.showTab("chart"), "C"),
    viewer: action("Open in Viewer", Telescope, Boolean(shared), () => go(viewerUrl(shared))),
    showSql: action("Show in SQL", Code, Boolean(state.selected), () => editor.showTab("sql")),
    showYaml: action("Show in YAML", FileCode, Boolean(node), () => showLine(editor, node?.line)),
    arrange: action("Arrange nodes", Network, editable, () => arrangeNodes(editor), "L"),
    fit: action("Fit to view", Maximize, true, () => editor.store.setState({ reveal: {} }), "F"),
    undo: action("Undo", Undo2, Boolean(document?.past.length || document?.unsent?.length), () => undo(editor), "Ctrl+Z"),
    redo: action("Redo", Redo2, Boolean(document?.future.length), () => redo(editor), "Ctrl+Shift+Z", "Ctrl+Y"),
    save: action("Save", Save, hasUnsaved(editor), () => save(editor), "Ctrl+S"),
    saveAs: action("Save as…", Save, !within, () => saveAs(editor)),
    discard: action("Discard changes…", RotateCcw, hasUnsaved(editor), () => discard(editor)),
    import: action("Import YAML…", FileUp, Boolean(document), () => editor.store.setState({ dialog: "import" })),
    bundle: action("Export as a Python script", FileDown, true, () => exportScript(editor)),
    deletePipe: action("Delete pipe…", Trash2, !within, () => deletePipe(editor)),
    run: action(isSampled(state) ? "Run on the sample" : "Run", Play, runnable, () => run(editor, {}), "Ctrl+Enter"),
    runNode: action(
      "Run up to this node",
      Play,
      runnable && Boolean(node),
      () => run(editor, { boxes: [name] }),
      "Ctrl+Shift+Enter",
    ),
    runShown: action("Run up to the results' node", Play, runnable, () =>
      run(editor, { boxes: [outputShown(state) ?? ""], stay: true }),
    ),
    runFull: action("Run with the full data", Play, runnable, () => run(editor, { full: true })),
    force: action("Run again, even if up to date", Play, runnable, () => run(editor, { force: true })),
    cancel: action("Cancel run", Ban, Boolean(job), () => cancelRun(job?.id ?? "")),
  };
}

export function perform(action: Action): void {
  if (action.enabled) Promise.resolve(action.run()).catch(complain);
}

async function rename(editor: Editor, node: string): Promise<void> {
  const refuse = (name: string): string | undefined =>
    name !== node && nodeOf(editor.state, name) ? "Another node has this name." : undefined;
  const name = await ask({
    title: `Rename ${node}`,
    detail: "Every reference to it follows.",
    action: "Rename",
    name: { initial: node, refuse },
  });
  if (name && name !== node) await apply(editor, { op: "rename", node, name });
}

function openComponent(editor: Editor, node: string): void {
  go(pipeUrl(editor.pipe, [editor.within, node].filter(Boolean).join(".")));
}

export function showLine(editor: Editor, line?: number, column?: number): void {
  editor.showTab("yaml");
  editor.store.setState({ line: { line, column } });
}

/** Goes to a problem's field, or to its line if no field holds it. */
export function jumpTo(editor: Editor, problem: PreviewProblem): void {
  if (problem.box || problem.place?.path.length) editor.select(problem.box, Boolean(problem.box));
  if (problem.file === editor.state.file && (editor.state.frozen || (!problem.box && !problem.place?.path.length))) {
    showLine(editor, problem.line, problem.column);
  }
  editor.store.setState({ jump: { problem } });
}

/** Performs the action of a key, unless it is part of typing or a dialog is open. */
export function onKey(editor: Editor, event: KeyboardEvent): void {
  const control = event.ctrlKey || event.metaKey;
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  const keys = [control && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift", key].filter(Boolean).join("+");
  const target = event.target as HTMLElement;
  if (!(control || key === "F2" || target === document.body || target.closest(".react-flow"))) return;
  if (
    document.querySelector("dialog[open], [role=menu], [role=dialog]") ||
    (target.matches("[type=search], [data-undoes]") && /[YZ]/.test(key))
  )
    return;
  // A field that vanishes, as after an undo, leaves the focus to the page while its user is still typing.
  if (key === "Backspace" && target === document.body) return;
  // A picker settles what was typed in it when it loses the focus.
  if (/^Ctrl\+(S|(Shift\+)?Enter)$/.test(keys) && target.role === "combobox") {
    target.blur();
    target.focus();
  }
  const action = Object.values(actions(editor)).find((other) => other.keys?.includes(keys));
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  perform(action);
}
