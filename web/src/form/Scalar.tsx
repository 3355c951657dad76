import { type ReactNode, use, useMemo } from "react";
import { Code } from "../code";
import { classes } from "../ui/format";
import { Picker } from "../ui/Picker";
import { type FieldProps, FormContext, useOptions } from "./context";
import { useProblemsAt } from "./Spot";
import { text } from "./value";

const examples: Record<string, string> = {
  expression: "SQL expression",
  aggregate: "such as sum(amount)",
  window: "such as rank() or sum(amount)",
  column: "Column",
  order: "Column",
  table: "Node, source or shared pipe",
  type: "Type",
  constant: "Value",
};

export function Scalar(props: FieldProps): ReactNode {
  const { field, value, name, onChange } = props;
  const options = useOptions(props);
  const now = value?.text ?? "";
  const set = (to: string, typed: boolean): void => onChange(text(to), typed);
  const placeholder = value?.shape === "null" && field.type === "constant" ? "NULL" : (field.default ?? examples[field.type]);

  if (/^(query|expression|aggregate|window)$/.test(field.type)) return <Sql {...props} />;
  if (field.type === "flag" && /^(true|false|)$/.test(now)) {
    const usual = field.default === "true";
    const toggle = (on: boolean): void => set(on === usual ? "" : String(on), false);
    return (
      <input
        type="checkbox"
        aria-label={name}
        className="mt-[7px] block"
        checked={now ? now === "true" : usual}
        onChange={(event) => toggle(event.target.checked)}
      />
    );
  }
  if (field.type === "choice" && (!now || field.choices?.includes(now))) {
    const choose = (choice: string): void => set(choice === field.default ? "" : choice, false);
    return (
      <select
        aria-label={name}
        className="input w-full"
        value={now || field.default || ""}
        onChange={(event) => choose(event.target.value)}
      >
        {!field.default && <option value="">{field.required ? "Choose…" : "Not set"}</option>}
        {field.choices?.map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    );
  }
  if (field.type === "order") {
    const [, column = "", direction = ""] = /^(.*?)((?: (?:asc|desc))?(?: nulls (?:first|last))?)$/is.exec(now) ?? [];
    return (
      <div className="flex gap-1.5">
        <Picker
          label={name}
          value={column}
          {...{ options, placeholder }}
          onChange={(to) => set(to + direction, true)}
          onPick={(to) => set(to + direction, false)}
        />
        <select
          aria-label={`${name}, direction`}
          className="input shrink-0"
          value={direction}
          onChange={(event) => set(column + event.target.value, false)}
        >
          {[...new Set(["", " desc", " nulls first", " desc nulls first", direction])].map((choice) => (
            <option key={choice} value={choice}>
              {{ "": "ascending", " desc": "descending" }[choice] ?? choice}
            </option>
          ))}
        </select>
      </div>
    );
  }
  if (options.length > 0 || field.type === "column" || field.type === "table") {
    return (
      <Picker
        label={name}
        value={now}
        {...{ options, placeholder }}
        onChange={(to) => set(to, true)}
        onPick={(to) => to !== now && set(to, false)}
      />
    );
  }
  const common = { "aria-label": name, value: now, placeholder, spellCheck: field.key === "description" };
  // An input would drop the line breaks of a text that has some.
  return field.key === "description" || now.includes("\n") ? (
    <textarea
      {...common}
      rows={1}
      className="input field-sizing-content block w-full resize-none py-[3px]"
      onChange={(event) => set(event.target.value, true)}
    />
  ) : (
    <input {...common} className="input w-full" autoComplete="off" onChange={(event) => set(event.target.value, true)} />
  );
}

function Sql({ field, value, path, name, onChange }: FieldProps): ReactNode {
  const { scope, jump } = use(FormContext);
  const problems = useProblemsAt(path, true);
  const marks = problems.flatMap(({ place, message }) => (place?.to ? [{ from: place.from, to: place.to, message }] : []));
  const jumped = jump && problems.includes(jump.problem) ? jump : undefined;
  const reveal = useMemo(() => jumped && { offset: jumped.problem.place?.to ?? 0 }, [jumped]);
  return (
    <div className={classes("input flex px-0", field.key === "sql" && "min-h-40")}>
      <Code
        label={name}
        language="sql"
        value={value?.text ?? ""}
        placeholder={field.key === "sql" ? "SELECT * FROM …" : examples[field.type]}
        onChange={(to) => onChange(text(to), true)}
        {...{ scope, marks, reveal }}
      />
    </div>
  );
}
