import type { ReactNode } from "react";
import { useStore } from "zustand";
import type { Wait } from "../state/panel";
import type { Previewer } from "../state/previewer";
import { useElapsed } from "../ui/hooks";

type Props = { wait?: Wait; doing: string; cancel: string; onCancel: () => void };

/** Tells of work that takes over a second: how long so far, how far if the engine knows, and how to stop it. */
export function Waiting({ wait, doing, cancel, onCancel }: Props): ReactNode {
  const seconds = useElapsed(wait?.since);
  if (seconds < 1) return null;
  const { share, label = "" } = wait?.progress ?? {};
  const percent = share === undefined ? undefined : Math.floor(share * 100);
  return (
    <div className="flex min-w-0 items-center gap-2 text-quiet tabular-nums">
      {percent !== undefined && (
        <div className="absolute top-0 left-0 h-0.5 bg-accent transition-[width]" style={{ width: `${percent}%` }} />
      )}
      <span className="truncate">
        {doing}… {label && !label.startsWith("computing") && `${label} · `}
        {percent !== undefined && `${percent}% · `}
        {seconds} s
      </span>
      <button type="button" className="button h-6" onClick={onCancel}>
        {cancel}
      </button>
    </div>
  );
}

type RowsProps = { previewer: Previewer; doing?: string; cancel?: string };

export function WaitingForRows({ previewer, doing = "Previewing", cancel = "Cancel preview" }: RowsProps): ReactNode {
  const wait = useStore(previewer.store, (preview) => preview.wait);
  const paging = useStore(previewer.store, (preview) => !preview.since);
  return <Waiting wait={wait} doing={paging ? "Fetching rows" : doing} cancel={cancel} onCancel={previewer.cancel} />;
}
