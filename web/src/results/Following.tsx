import type { ReactNode } from "react";
import { Link } from "wouter";
import { useTableState } from "../api/queries";
import { useEditor, usePart } from "../editor/context";
import { Notice } from "../ui/Notice";
import { Prose } from "../ui/Prose";
import { tableUrl } from "../ui/urls";

/** Tells of a pipe that the server runs by itself. Those runs are in no history, so only the table knows of their failure. */
export function Following({ table }: { table: string }): ReactNode {
  const { pipe } = useEditor();
  const environment = usePart((state) => state.environment);
  const { failure } = useTableState(environment, table).data?.writers.find((writer) => writer.pipe === pipe) ?? {};
  const link = (
    <Link className="underline" href={tableUrl(table)}>
      {table}
    </Link>
  );
  if (!failure) return <Notice tone="info">The server runs this pipe whenever its input changes, to fill {link}.</Notice>;
  return (
    <Notice tone="bad">
      <div className="max-h-16 overflow-auto">
        The server could not update {link}: <Prose>{failure}</Prose>
      </div>
    </Notice>
  );
}
