import { type ReactNode, useState } from "react";
import type { SpecField } from "../api/schema";
import { classes, label, plain } from "../ui/format";
import { Prose } from "../ui/Prose";
import type { FieldProps } from "./context";
import { Field } from "./Field";
import { Spot } from "./Spot";
import { blank, get, put } from "./value";

type LineProps = { head: ReactNode; doc?: string; stacked?: boolean; children: ReactNode };

/** A labelled line of a form. A form within a row is stacked below its label, since beside it there is no room. */
export function Line({ head, doc, stacked, children }: LineProps): ReactNode {
  return (
    <div className={classes("grid items-start gap-x-2", stacked ? "grid-cols-1" : "grid-cols-[6.5rem_minmax(0,1fr)]")}>
      <div className="flex min-h-7 items-center font-medium">{head}</div>
      {children}
      {doc && <Prose className="-col-start-2 mt-0.5 text-quiet text-xs">{plain(doc)}</Prose>}
    </div>
  );
}

/** Shows what is required or set, and offers the rest. A kind or a row with few settings shows them all. */
export function Record({ field, value, path, name, other, onChange }: FieldProps): ReactNode {
  const [added, setAdded] = useState<string[]>([]);
  const fields = field.fields ?? [];
  const [oneOf, top] = [field.one_of ?? [], path.length <= 1];
  const given = oneOf.filter((key) => get(value, key));
  const chosen = given.length > 0 ? given : [added.findLast((key) => oneOf.includes(key)) ?? oneOf[0]];
  const isShown = ({ key = "", required, type }: SpecField): boolean =>
    oneOf.includes(key)
      ? chosen.includes(key)
      : Boolean(
          required ||
            get(value, key) ||
            added.includes(key) ||
            field.any_of?.includes(key) ||
            key === field.short ||
            /^(column|any)$/.test(type) ||
            fields.length <= (top ? 8 : 3),
        );
  const shown = fields.filter(isShown);
  const offered = fields.filter((inner) => !isShown(inner) && !oneOf.includes(inner.key ?? ""));
  const table = get(value, fields.find((inner) => inner.type === "table")?.key ?? "")?.text ?? other;
  const within = top ? "" : `${name}, `;

  const swap = (from: string, to: string): void => {
    setAdded([...added, to]);
    const [old, next] = [from, to].map((key) => fields.find((inner) => inner.key === key));
    const alike = old?.type !== "record" && old?.type === next?.type && old?.of?.type === next?.of?.type;
    const given = get(value, from);
    if (given) onChange(put(put(value, from, undefined), to, alike ? given : undefined), false);
  };
  return (
    <Spot path={path} inner={shown.map(({ key = "" }) => key)} className="flex-1">
      <div className="grid gap-2">
        {shown.map((inner) => {
          const { key = "" } = inner;
          const head = oneOf.includes(key) ? (
            <select
              aria-label={`${within}which setting`}
              className="input w-full px-1"
              value={key}
              onChange={(event) => swap(key, event.target.value)}
            >
              {oneOf.map((choice) => (
                <option key={choice} value={choice}>
                  {label(choice)}
                </option>
              ))}
            </select>
          ) : (
            label(key)
          );
          return (
            <Line
              key={key}
              head={head}
              doc={top || (added.includes(key) && !get(value, key)) ? inner.doc : undefined}
              stacked={!top && (inner.of ?? inner).type === "record"}
            >
              <Field
                field={inner}
                value={get(value, key)}
                path={[...path, key]}
                name={within + label(key)}
                other={table}
                onChange={(to, typed) => {
                  // A field that is emptied leaves the YAML, and must not vanish under the cursor.
                  if (!added.includes(key)) setAdded([...added, key]);
                  onChange(put(value, key, to ?? blank(inner)), typed);
                }}
              />
            </Line>
          );
        })}
        {offered.length > 0 && (
          <select
            aria-label={`${within}more settings`}
            className="field-sizing-content ml-28 h-6 justify-self-start rounded text-quiet hover:text-ink"
            value=""
            onChange={(event) => setAdded([...added, event.target.value])}
          >
            <option value="">More settings</option>
            {offered.map(({ key = "" }) => (
              <option key={key} value={key}>
                {label(key)}
              </option>
            ))}
          </select>
        )}
      </div>
    </Spot>
  );
}
