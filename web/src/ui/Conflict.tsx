import type { ReactNode } from "react";
import { resolved } from "../state/document";
import { update, useDocuments } from "../state/documents";
import { Notice } from "./Notice";

/** Tells that a file has changed under unsaved work, and lets the user choose. */
export function Conflict({ path }: { path: string }): ReactNode {
  const outside = useDocuments((documents) => documents[path]?.outside);
  if (!outside) return null;
  const choice = (keep: "mine" | "theirs", label: string): ReactNode => (
    <button type="button" className="button" onClick={() => update(path, (document) => resolved(document, keep))}>
      {label}
    </button>
  );
  return (
    <Notice
      tone="warn"
      actions={
        <>
          {outside.version && choice("theirs", "Load from disk")}
          {choice("mine", "Keep mine")}
        </>
      }
    >
      {path} {outside.version ? "has changed on disk, and you have unsaved changes." : "has been deleted from the disk."}
    </Notice>
  );
}
