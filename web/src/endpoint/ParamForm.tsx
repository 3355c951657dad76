import { Plus, X } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";
import type { EndpointParam } from "../api/schema";
import { IconButton } from "../ui/IconButton";
import { entriesFor, type Given } from "./request";

type Props = {
  params: EndpointParam[];
  given: Given;
  onChange(given: Given): void;
  /** A blank leaves the param to the caller, so its default is beside the point. */
  fixing?: boolean;
};

export function ParamForm({ params, given, onChange, fixing }: Props): ReactNode {
  if (params.length === 0) return <p className="text-quiet">It takes no params.</p>;
  return params.map((param) => (
    <Param
      key={param.name}
      param={fixing ? { ...param, required: false, default: undefined } : param}
      entries={entriesFor(given, param.name)}
      onChange={(entries) => onChange({ ...given, [param.name]: entries })}
    />
  ));
}

function about({ type, list, required, default: usual }: EndpointParam): string {
  const need = required ? "required" : usual === undefined ? "optional" : `by default ${usual || "empty"}`;
  return `${list ? `list of ${type}` : type}, ${need}`;
}

type ParamProps = { param: EndpointParam; entries: string[]; onChange(entries: string[]): void };

function Param({ param, entries, onChange }: ParamProps): ReactNode {
  const id = useId();
  const { name, list } = param;
  const shown = entries.length === 0 ? [""] : entries.slice(0, list ? undefined : 1);
  return (
    <div className="grid gap-1 *:min-w-0">
      <div className="flex items-baseline justify-between gap-3">
        <span className="font-medium">{name}</span>
        <span id={id} className="truncate text-quiet text-xs">
          {about(param)}
        </span>
      </div>
      {[...shown.entries()].map(([at, value]) => (
        <div key={at} className="flex gap-1">
          <Entry
            param={param}
            aria-label={list ? `${name} ${at + 1}` : name}
            aria-describedby={id}
            value={value}
            onChange={(event) => onChange(shown.with(at, event.target.value))}
          />
          {shown.length > 1 && (
            <IconButton icon={X} label={`Remove ${name} ${at + 1}`} onClick={() => onChange(shown.toSpliced(at, 1))} />
          )}
          {list && at === shown.length - 1 && (
            <IconButton icon={Plus} label={`Add to ${name}`} onClick={() => onChange([...shown, ""])} />
          )}
        </div>
      ))}
    </div>
  );
}

// A field of type number would drop a wrong value in silence. As text, the server says what is wrong with it.
const inputs: Record<string, ComponentProps<"input">> = {
  int: { inputMode: "numeric" },
  float: { inputMode: "decimal" },
  date: { type: "date" },
  datetime: { type: "datetime-local", step: 1 },
};

type EntryProps = { param: EndpointParam; value: string; onChange(event: { target: { value: string } }): void };

function Entry({ param, ...field }: EntryProps): ReactNode {
  if (param.type !== "boolean") {
    return <input className="input flex-1" spellCheck={false} placeholder={param.default} {...inputs[param.type]} {...field} />;
  }
  return (
    <select className="input flex-1" {...field}>
      <option value="">Not given</option>
      <option>true</option>
      <option>false</option>
    </select>
  );
}
