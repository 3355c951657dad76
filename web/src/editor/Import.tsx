import { type ReactNode, useState } from "react";
import { answer, api } from "../api/client";
import type { PreviewProblem } from "../api/schema";
import { Code, marksIn } from "../code";
import { textChanged } from "../state/document";
import { Dialog, DialogButtons } from "../ui/Dialog";
import { complain } from "../ui/toast";
import { useDocument, useEditor } from "./context";
import { replaceText } from "./edits";

/** Takes pasted YAML in the place of what is open, once the server has checked it. */
export function Import({ onClose }: { onClose: () => void }): ReactNode {
  const editor = useEditor();
  const document = useDocument();
  const file = editor.state.file ?? "";
  const [text, setText] = useState("");
  const [problems, setProblems] = useState<PreviewProblem[]>([]);

  async function submit(): Promise<void> {
    const subject = editor.subject();
    const body = { ...subject, params: {}, drafts: { ...subject.drafts, [file]: text } };
    const found = problems.length > 0 ? [] : (await answer(api.POST("/api/check", { body }))).problems;
    if (found.length > 0) return setProblems(found);
    replaceText(editor, text);
    editor.store.setState({ reveal: {} });
    onClose();
  }

  const unsaved = document && textChanged(document);
  return (
    <Dialog title="Import YAML" onClose={onClose} wide>
      <p className="text-quiet">
        It replaces what is open{unsaved && <strong className="text-warn">, with your unsaved changes</strong>}. Save to keep it.
      </p>
      <div className="input flex h-80 overflow-hidden px-0">
        <Code
          label="YAML to import"
          language="yaml"
          whole
          undoes
          value={text}
          marks={marksIn(file, text, problems)}
          onChange={(typed) => {
            setText(typed);
            setProblems([]);
          }}
        />
      </div>
      <div role="alert" className="max-h-24 overflow-auto text-bad empty:hidden">
        {problems.map(({ line, column, message }) => (
          <p key={`${line}:${column}${message}`}>
            {line ? `Line ${line}: ` : ""}
            {message}
          </p>
        ))}
      </div>
      <DialogButtons onClose={onClose}>
        <button type="button" className="button primary" disabled={!text.trim()} onClick={() => submit().catch(complain)}>
          {problems.length > 0 ? "Import anyway" : unsaved ? "Replace unsaved changes" : "Import"}
        </button>
      </DialogButtons>
    </Dialog>
  );
}
