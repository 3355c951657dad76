import { Download } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";
import { create } from "zustand";
import { answer, api } from "../api/client";
import type { PreviewDownload, PreviewLook } from "../api/schema";
import { isPlain } from "../state/samples";
import { save } from "../ui/files";
import { useElapsed } from "../ui/hooks";
import { IconButton } from "../ui/IconButton";
import { complain, toast } from "../ui/toast";

type Preparation = { id: number; name: string; since: number; stop: AbortController };

const usePreparations = create<{ all: Preparation[] }>(() => ({ all: [] }));
let started = 0;

/** The server makes the file, and the browser then saves it without holding it in memory. */
export async function downloadRows(body: PreviewDownload): Promise<void> {
  const own = { id: ++started, name: body.box, since: Date.now(), stop: new AbortController() };
  usePreparations.setState(({ all }) => ({ all: [...all, own] }));
  try {
    const { id, name, notes } = await answer(api.POST("/api/downloads", { body, signal: own.stop.signal }));
    save(name, `/api/downloads/${id}`);
    if (notes) toast(`${name} differs from the rows`, notes.join("\n"));
  } catch (error) {
    if (!own.stop.signal.aborted) complain(error);
  } finally {
    usePreparations.setState(({ all }) => ({ all: all.filter((other) => other !== own) }));
  }
}

/** Lists the downloads that are being prepared, on whatever page is open by then. */
export function Preparations(): ReactNode {
  const { all } = usePreparations();
  return (
    <div role="status" className="fixed right-4 bottom-4 z-50 grid gap-2">
      {all.map((preparation) => (
        <Preparing key={preparation.id} {...preparation} />
      ))}
    </div>
  );
}

function Preparing({ name, since, stop }: Preparation): ReactNode {
  const seconds = useElapsed(since);
  return (
    <div className="popup flex items-center gap-3 pl-3 tabular-nums">
      <span className="max-w-72 flex-1 truncate">Preparing a download of {name}…</span>
      {seconds > 0 && (
        <span aria-hidden className="text-quiet">
          {seconds} s
        </span>
      )}
      <button type="button" className="button" onClick={() => stop.abort()}>
        Cancel
      </button>
    </div>
  );
}

export function DownloadMenu({ look }: { look?: PreviewLook }): ReactNode {
  const narrowed = look && !isPlain(look);
  const items = (what: string, body: typeof look): ReactNode =>
    (["csv", "xlsx"] as const).map((format) => (
      <DropdownMenu.Item key={format} className="option" onSelect={() => body && downloadRows({ ...body, format })}>
        {what} as {format.toUpperCase()}
      </DropdownMenu.Item>
    ));
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <IconButton icon={Download} label="Download rows" disabled={!look} />
      </DropdownMenu.Trigger>
      <DropdownMenu.Content className="popup" align="end" sideOffset={4}>
        {items("The whole result", look && { ...look, sample: {}, search: "", failing: "" })}
        {narrowed && items("What the grid shows", look)}
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  );
}
