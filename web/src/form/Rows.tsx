import { ArrowUp, Plus, X } from "lucide-react";
import { type MouseEvent, type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { EditValue, SpecField } from "../api/schema";
import { classes } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Picker } from "../ui/Picker";
import { type FieldProps, useOptions } from "./context";
import { Field } from "./Field";
import { Spot } from "./Spot";
import { blank, newRow, text, withName } from "./value";

const anyText: SpecField = { type: "text" };

let rowsMade = 0;

/** Gives each row an identity that follows it when it moves, so that its controls keep their state. */
function useRows({ value, onChange }: FieldProps, shape: "list" | "map", fresh: () => EditValue, atLeastOne: boolean) {
  const [placeholder] = useState(fresh);
  const items = value?.items?.length ? value.items : atLeastOne ? [placeholder] : [];
  const ids = useRef<number[]>([]);
  while (ids.current.length < items.length) ids.current.push(rowsMade++);
  const splice = (at: number, count: number, added: EditValue[], typed = false): void =>
    onChange({ shape, items: items.toSpliced(at, count, ...added) }, typed);
  return {
    rows: items.map((item, at) => ({
      item,
      at,
      id: ids.current[at],
      set: (to: EditValue, typed: boolean): void => splice(at, 1, [to], typed),
      remove: (): void => {
        ids.current.splice(at, 1);
        splice(at, 1, []);
      },
      raise: (): void => {
        ids.current.splice(at - 1, 0, ...ids.current.splice(at, 1));
        splice(at - 1, 2, [item, items[at - 1] as EditValue]);
      },
    })),
    add: (): void => splice(items.length, 0, [fresh()]),
  };
}

/** Adds a row before itself, and gives that row the keyboard. */
function AddButton({ name, add }: { name: string; add: () => void }): ReactNode {
  const onClick = ({ currentTarget }: MouseEvent): void => {
    flushSync(add);
    currentTarget.previousElementSibling?.querySelector<HTMLElement>("input, select, [contenteditable]")?.focus();
  };
  return (
    <button type="button" className="button bare justify-self-start" aria-label={`Add to ${name}`} onClick={onClick}>
      <Plus /> Add
    </button>
  );
}

export function ListRows(props: FieldProps): ReactNode {
  const { field, path, name, other } = props;
  const of = field.of ?? anyText;
  const { rows, add } = useRows(props, "list", () => newRow(blank(of)), Boolean(field.required));
  return (
    <Spot path={path} inner={rows.map(({ at }) => String(at))}>
      <div className="grid gap-1.5">
        {rows.map(({ item, at, id, set, remove, raise }) => (
          <div key={id} className={classes("flex items-start gap-0.5", of.type === "record" && "rounded-md border p-2")}>
            <Field
              field={of}
              value={item}
              path={[...path, String(at)]}
              name={`${name} ${at + 1}`}
              other={other}
              onChange={(to, typed) => set(to ?? blank(of), typed)}
            />
            {rows.length > 1 && (
              <IconButton icon={ArrowUp} label={`Move ${name} ${at + 1} up`} disabled={at === 0} onClick={raise} />
            )}
            <IconButton icon={X} label={`Remove ${name} ${at + 1}`} onClick={remove} />
          </div>
        ))}
        <AddButton name={name} add={add} />
      </div>
    </Spot>
  );
}

export function MapRows(props: FieldProps): ReactNode {
  const { field, path, name, other } = props;
  const of = field.of ?? anyText;
  const keyOptions = useOptions({ field: { type: field.keys ?? "text" }, path: [...path, "*"] });
  const matches = field.namesakes && field.keys === "column";
  const usual = Boolean(field.required || matches || of.type === "aggregate");
  const { rows, add } = useRows(props, "map", () => newRow({ ...blank(of), key: "" }), usual);
  // On the way to a longer name, a key may be that of another row. It stays out of the YAML until it differs.
  const [clash, setClash] = useState<{ id?: number; key: string }>();
  return (
    <Spot path={path} inner={rows.map(({ item }) => item.key ?? "")}>
      <div className="grid gap-1.5">
        {rows.map(({ item, at, id, set, remove }) => {
          const key = item.key ?? "";
          // A name that maps to itself is typed once.
          const isTaken = (to = ""): boolean => to !== "" && rows.some((row) => row.id !== id && row.item.key === to);
          const setKey = (to: string, typed: boolean): void => {
            setClash(isTaken(to) ? { id, key: to } : undefined);
            if (!isTaken(to) && to !== key)
              set(matches && (item.text ?? "") === key ? { ...text(to), key: to } : withName(item, to), typed);
          };
          const follows = field.namesakes && (!key || (field.keys !== "column" && item.text === key));
          const clashing = clash && clash.id === id ? clash.key : undefined;
          return (
            <div key={id} className="flex items-start gap-1.5">
              <div className="w-[32%] shrink-0">
                <Picker
                  label={`${name} ${at + 1}, ${field.keys === "column" ? "column" : "name"}`}
                  value={clashing ?? key}
                  options={keyOptions}
                  placeholder={field.keys === "column" ? "Column" : "Name"}
                  onChange={(to) => setKey(to, true)}
                  onPick={(to) => setKey(to, false)}
                />
                {clashing && (
                  <p role="alert" className="mt-1 text-bad">
                    Another row has this name{key && `, so it is still ${key}`}.
                  </p>
                )}
              </div>
              <Field
                field={of}
                value={item}
                path={[...path, key]}
                name={`${name} ${at + 1}, value`}
                other={other}
                onChange={(to = blank(of), typed) => set({ ...to, key: follows && !isTaken(to.text) ? to.text : key }, typed)}
              />
              <IconButton icon={X} label={`Remove ${name} ${at + 1}`} className="-ml-1" onClick={remove} />
            </div>
          );
        })}
        <AddButton name={name} add={add} />
      </div>
    </Spot>
  );
}

/** A list of short values, such as columns. */
export function Chips(props: FieldProps): ReactNode {
  const { field, value, path, name, other, onChange } = props;
  const [typed, setTyped] = useState("");
  const { rows } = useRows(props, "list", () => text(""), false);
  const options = useOptions({ field: field.of ?? anyText, path, other }).filter(
    (option) => !rows.some(({ item }) => item.text === option.value),
  );
  const pick = (picked: string): void => {
    if (picked) onChange({ shape: "list", items: [...(value?.items ?? []), text(picked)] }, false);
    setTyped("");
  };
  return (
    <Spot path={path} className="flex-1">
      <div className="input flex flex-wrap items-center gap-1 px-1 py-0.5">
        {rows.map(({ item, id, remove }) => (
          <span key={id} className="flex h-[22px] max-w-full items-center rounded bg-hover pl-1.5">
            <span className="truncate whitespace-pre">{item.shape === "null" ? "NULL" : item.text || "“”"}</span>
            <button
              type="button"
              aria-label={`Remove ${item.text ?? "NULL"} from ${name}`}
              className="grid size-6 place-items-center text-quiet hover:text-ink"
              onClick={remove}
            >
              <X />
            </button>
          </span>
        ))}
        <div className="min-w-24 flex-1">
          <Picker
            label={name}
            value={typed}
            options={options}
            placeholder="Add…"
            className="h-[22px] px-1 outline-none"
            onChange={setTyped}
            onPick={pick}
          />
        </div>
      </div>
    </Spot>
  );
}
