import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { TabularColumn, ViewField } from "../api/schema";
import { Code, type Scope } from "../code";
import { sameName } from "../explore/shelves";
import { typeName } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { AddItem, Item, Part } from "./Part";

type Props = {
  fields: ViewField[];
  columns: TabularColumn[];
  troubleAt(setting: string): ReactNode;
  onChange(fields: ViewField[]): void;
};

export function Fields({ fields, columns, troubleAt, onChange }: Props): ReactNode {
  // A field can use only those before it.
  const scopeAt = (i: number): Scope => ({
    tables: {},
    values: [],
    columns: columns
      .filter(({ name }) => !fields.slice(i).some((field) => sameName(field.name.trim(), name)))
      .map(({ name, type }) => ({ value: name, detail: typeName(type) })),
  });
  const add = <AddItem label="Add a computed field" onAdd={() => onChange([...fields, { name: "", expression: "" }])} />;
  return (
    <Part title="Computed fields" action={add}>
      {[...fields.entries()].map(([i, field]) => (
        <Item key={i} label={`Field ${i + 1}`}>
          <div className="flex items-center gap-1">
            <input
              aria-label={`Name of field ${i + 1}`}
              placeholder="Name"
              autoComplete="off"
              spellCheck={false}
              className="input flex-1"
              value={field.name}
              onChange={(event) => onChange(fields.with(i, { ...field, name: event.target.value }))}
            />
            <span className="w-20 truncate pl-1 text-quiet text-xs">
              {typeName(columns.find(({ name }) => sameName(name, field.name.trim()))?.type ?? "")}
            </span>
            <IconButton icon={X} label={`Remove field ${i + 1}`} onClick={() => onChange(fields.toSpliced(i, 1))} />
          </div>
          <div className="input flex px-0">
            <Code
              // Its history of edits belongs to one field, and a removal moves the others up.
              key={fields.length}
              undoes
              label={`Expression of field ${i + 1}`}
              language="sql"
              placeholder="SQL, such as price * quantity"
              scope={scopeAt(i)}
              value={field.expression}
              onChange={(expression) => onChange(fields.with(i, { ...field, expression }))}
            />
          </div>
          {troubleAt(`fields.${i}`)}
        </Item>
      ))}
    </Part>
  );
}
