import { Copy } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { Code, marksIn, offsetOf } from "../code";
import { useDocument, useEditor, usePart } from "../editor/context";
import { typeYaml } from "../editor/edits";
import { boxOf, nodeOf } from "../editor/state";
import { copy } from "../ui/files";

function Bar({ text, label, children }: { text: string; label: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex h-9 shrink-0 items-center gap-3 border-b pr-2 pl-3 text-quiet">
      {children}
      <button type="button" className="button ml-auto text-ink" onClick={() => copy(text)}>
        <Copy /> {label}
      </button>
    </div>
  );
}

export function SqlTab(): ReactNode {
  const editor = useEditor();
  const sections = usePart((state) => state.checked?.script) ?? [];
  const selected = usePart((state) => state.selected);
  const script = sections.map(({ sql }) => `${sql}\n`).join("\n");
  const at = sections.findIndex(({ box }) => selected && box === selected);
  const offset = sections.slice(0, Math.max(at, 0)).reduce((sum, { sql }) => sum + sql.length + 2, 0);
  const reveal = useMemo(() => (at < 0 ? undefined : { offset }), [at, offset]);
  return (
    <>
      <Bar text={script} label="Copy all">
        <select
          aria-label="Go to a node's SQL"
          className="input max-w-48 text-ink"
          value={selected ?? ""}
          onChange={(event) => editor.select(event.target.value || undefined, true)}
        >
          <option value="">Go to a node…</option>
          {sections.map(
            ({ box }) =>
              box && (
                <option key={box} value={box}>
                  {boxOf(editor.state, box)?.name}
                </option>
              ),
          )}
        </select>
        <span className="truncate">The whole plan, as views. It runs in a DuckDB shell, and writes no file.</span>
      </Bar>
      <Code label="The plan as SQL" language="sql" whole value={script} reveal={reveal} />
    </>
  );
}

export function YamlTab(): ReactNode {
  const editor = useEditor();
  const text = useDocument()?.text ?? "";
  const [file, problems] = [usePart((state) => state.file ?? ""), usePart((state) => state.problems)];
  const asked = usePart((state) => state.line);
  const selected = usePart((state) => state.selected);
  // Only a new request or a new check moves these. Typing must not.
  const marks = useMemo(() => marksIn(file, editor.document?.text ?? "", problems), [editor, file, problems]);
  const reveal = useMemo(() => {
    const { line, column } = asked ?? { line: nodeOf(editor.state, selected)?.line };
    const typing = document.activeElement?.matches("[aria-label=YAML]");
    return line && (asked || !typing) ? { offset: offsetOf(editor.document?.text ?? "", line, column) } : undefined;
  }, [editor, asked, selected]);
  return (
    <>
      <Bar text={text} label="Copy">
        <span className="truncate">{file}, as Save would write it. Edit it here or on the canvas.</span>
      </Bar>
      <Code
        label="YAML"
        language="yaml"
        whole
        value={text}
        onChange={(typed) => typeYaml(editor, typed)}
        {...{ marks, reveal }}
      />
    </>
  );
}
