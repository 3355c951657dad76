import { type ReactNode, useEffect, useState } from "react";
import { Link } from "wouter";
import { useChanges } from "../api/changes";
import { Canvas } from "../canvas/Canvas";
import { Results } from "../results/Results";
import { setInAddress } from "../state/address";
import { useEnvironment } from "../state/settings";
import { Conflict } from "../ui/Conflict";
import { sentence } from "../ui/format";
import { Empty } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Split } from "../ui/Split";
import { complain } from "../ui/toast";
import { fileUrl, pipeUrl } from "../ui/urls";
import { onKey } from "./actions";
import { EditorContext, useEditor, usePart, useSelectedAfterRows } from "./context";
import { Editor } from "./Editor";
import { sendUnsent } from "./edits";
import { Import } from "./Import";
import { Inspector } from "./Inspector";
import { NewTestDialog } from "./NewTest";
import { OfferDialog } from "./OfferDialog";
import { Palette } from "./Palette";
import { Buttons, Trail, Verdict } from "./TopBar";

export function EditorPage({ pipe, within }: { pipe: string; within: string }): ReactNode {
  const environment = useEnvironment();
  const [editor] = useState(() => new Editor(pipe, within, environment, new URLSearchParams(location.search)));
  useEffect(() => editor.open(), [editor]);
  useEffect(() => {
    if (editor.state.environment === environment) return;
    editor.store.setState({ environment, checked: undefined });
    if (editor.state.draft) editor.feedback.settle();
  }, [editor, environment]);
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(editor, event);
    addEventListener("keydown", listener, true);
    return () => removeEventListener("keydown", listener, true);
  }, [editor]);
  return (
    <EditorContext value={editor}>
      <Page title={within.split(".").at(-1) || pipe} trail={<Trail />} status={<Verdict />} actions={<Buttons />}>
        <Panes />
      </Page>
      <Dialogs />
      <Address />
    </EditorContext>
  );
}

function Panes(): ReactNode {
  const editor = useEditor();
  const failure = usePart((state) => state.failure);
  const file = usePart((state) => state.draft && state.file);
  const connected = useChanges((changes) => changes.connected);
  // A reload, or the server's absence, may have come between a key and its answer.
  useEffect(() => {
    if (file && connected) sendUnsent(editor).catch(complain);
  }, [editor, file, connected]);
  if (failure) {
    return (
      <Empty>
        <p>{sentence(failure)}</p>
        <Link className="link" href={editor.within ? pipeUrl(editor.pipe) : "/"}>
          Back to {editor.within ? editor.pipe : "the project"}
        </Link>
        <Link className="link" href={fileUrl(editor.pipeFile)}>
          Edit {editor.pipeFile} as text
        </Link>
      </Empty>
    );
  }
  if (!file) return null;
  return (
    <>
      {editor.files().map((path) => (
        <Conflict key={path} path={path} />
      ))}
      <Split name="canvas" initial={38}>
        <Canvas />
        <Split name="inspector" initial={48} stacked>
          <Inspector />
          <Results />
        </Split>
      </Split>
    </>
  );
}

function Dialogs(): ReactNode {
  const editor = useEditor();
  const dialog = usePart((state) => state.dialog);
  const close = (): void => editor.store.setState({ dialog: undefined });
  if (dialog === "import") return <Import onClose={close} />;
  if (dialog && "test" in dialog) return <NewTestDialog {...dialog.test} onClose={close} />;
  if (dialog && "offer" in dialog) return <OfferDialog kind={dialog.offer} onClose={close} />;
  return dialog && <Palette all={dialog.palette === "all"} site={dialog.site} onClose={close} />;
}

/** Keeps the selection and the tab in the address, so that every view has a link. */
function Address(): null {
  const node = useSelectedAfterRows();
  const tab = usePart((state) => (state.borrowed ? "data" : state.tab));
  const dataset = usePart((state) => state.dataset);
  useEffect(() => setInAddress({ node, dataset, tab: tab === "data" ? undefined : tab }), [node, dataset, tab]);
  return null;
}
