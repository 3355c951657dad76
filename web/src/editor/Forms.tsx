import { type ReactNode, type RefObject, useEffect, useRef } from "react";
import { useSpecs } from "../api/queries";
import type { EditNode, EditValue, SpecField } from "../api/schema";
import { FormContext } from "../form/context";
import { Field } from "../form/Field";
import { Line } from "../form/Record";
import { Spot } from "../form/Spot";
import { get, put } from "../form/value";
import { useDocuments } from "../state/documents";
import { label, plain } from "../ui/format";
import { Prose } from "../ui/Prose";
import { useEditor, usePart } from "./context";
import { setBody } from "./edits";
import { boxOf } from "./state";
import { useSurroundings } from "./surroundings";

/** Gives a body as it is being typed, and the controls for any of its keys. */
function useForm(node: string, saved: EditValue): [EditValue, (field?: SpecField) => ReactNode] {
  const editor = useEditor();
  const unsent = useDocuments((all) => all[editor.state.file ?? ""]?.unsent?.find(({ edit }) => edit.node === node)?.edit.body);
  const body = usePart(({ form }) => (form?.node === node ? form.body : undefined)) ?? unsent ?? saved;
  const controls = (field?: SpecField): ReactNode => {
    const key = field?.key ?? "";
    const onChange = (value: EditValue | undefined, typed: boolean): void => setBody(editor, node, put(body, key, value), typed);
    return (
      field && (
        <Field
          field={field}
          value={get(body, key)}
          path={[key]}
          name={key === "from" ? "Input" : label(key)}
          onChange={onChange}
        />
      )
    );
  };
  return [body, controls];
}

/** A node that has just been added takes the keyboard, in its first setting. */
function useFocusOnNew(node: EditNode, ready: boolean): RefObject<HTMLDivElement | null> {
  const ref = useRef<HTMLDivElement>(null);
  const editor = useEditor();
  const isNew = usePart((state) => state.added === node.name);
  useEffect(() => {
    if (!ready || !isNew) return;
    editor.store.setState({ added: undefined });
    ref.current?.querySelector<HTMLElement>("input, [contenteditable]")?.focus();
  }, [editor, isNew, ready]);
  return ref;
}

export function NodeForm({ node }: { node: EditNode }): ReactNode {
  const specs = useSpecs();
  const [body, controls] = useForm(node.name, node.body);
  const { settings, tests } = useSurroundings(node.name, body);
  const input = usePart((state) => boxOf(state, boxOf(state, node.name)?.reads?.[0])?.name);
  const field = (key: string): SpecField | undefined => specs?.node.fields?.find((other) => other.key === key);
  const [kind, from] = [field(node.kind), node.kind === "sql" ? undefined : field("from")];
  const first = useFocusOnNew(node, Boolean(kind));
  return (
    <FormContext value={settings}>
      <div className="grid gap-2 *:min-w-0">
        <Spot path={[]} inner={["description", "tests", node.kind, from ? "from" : ""]} />
        {node.unset && node.kind !== "sql" && (
          <p className="rounded-md bg-accent-wash px-2.5 py-1.5">
            <Prose>{plain(kind?.doc)}</Prose> Fill in its settings to see its rows.
          </p>
        )}
        {from && <Line head="Input">{controls({ ...from, default: input })}</Line>}
        <div ref={first}>{controls(kind)}</div>
        <Line head="Description">{controls(field("description"))}</Line>
        <FormContext value={tests}>
          <Line head="Tests">{controls(field("tests"))}</Line>
        </FormContext>
      </div>
    </FormContext>
  );
}

const noHead: EditValue = { shape: "map" };

export function HeadForm(): ReactNode {
  const { within } = useEditor();
  const specs = useSpecs();
  const [body, controls] = useForm(
    "",
    usePart((state) => state.draft?.outline?.head ?? noHead),
  );
  const { settings } = useSurroundings("", body);
  const fields =
    (within ? specs?.template : specs?.pipe)?.fields?.filter(({ key }) => key !== "nodes" && key !== "unit_tests") ?? [];
  return (
    <FormContext value={settings}>
      <div className="grid gap-2 *:min-w-0">
        <Spot path={[]} inner={fields.map(({ key = "" }) => key)} />
        {fields.map((field) => (
          <Line key={field.key} head={label(field.key ?? "")} doc={field.doc}>
            {controls(field)}
          </Line>
        ))}
      </div>
    </FormContext>
  );
}
