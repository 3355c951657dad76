import type { ReactNode } from "react";
import { ApiError } from "../api/client";
import { useReading } from "../api/queries";
import { useEnvironment } from "../state/settings";
import { count, typeName } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Prose } from "../ui/Prose";

/** Every decision about how a source is read. */
export function Reading({ source }: { source: string }): ReactNode {
  const { data: reading, error } = useReading(useEnvironment(), source);
  if (error) {
    return (
      <Notice tone="bad">
        <Prose>{error.message}</Prose>
        {error instanceof ApiError && error.hint && <Prose className="block">{error.hint}</Prose>}
      </Notice>
    );
  }
  if (!reading) return <p className="p-3 text-quiet">Reading every row…</p>;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section aria-label="How it is read" tabIndex={0} className="min-h-0 flex-1 overflow-auto">
      <div className="border-b px-3 py-2">
        <p className="font-medium">
          {reading.source}: {reading.format.toUpperCase()}, {count(reading.rows, "row")},{" "}
          {count(reading.columns.length, "column")}
          {reading.files > 1 && `, ${count(reading.files, "file")}`}
        </p>
        <dl className="flex flex-wrap gap-x-5">
          {reading.layout.map(({ label, value }) => (
            <div key={label} className="flex gap-1.5">
              <dt className="text-quiet">{label}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      </div>
      {reading.notes.map(({ level, message }) => (
        <Notice key={message} tone={level === "warning" ? "warn" : "info"}>
          <Prose>{message}</Prose>
        </Notice>
      ))}
      <table className="list-table">
        <thead>
          <tr>
            <th>Column</th>
            <th>Type</th>
            <th>Why</th>
          </tr>
        </thead>
        <tbody>
          {reading.columns.map(({ name, type, why, value, line }) => (
            <tr key={name}>
              <td className="font-medium">{name}</td>
              <td>{typeName(type)}</td>
              <td className="text-quiet">
                {why}
                {line ? ` (“${value?.slice(0, 40) ?? ""}” on line ${line})` : ""}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
