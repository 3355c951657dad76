import { FileUp } from "lucide-react";
import { type ReactNode, useLayoutEffect, useState } from "react";
import { create } from "zustand";
import { announce } from "../api/changes";
import { ApiError, keyHeader, unreachable } from "../api/client";
import type { Uploaded } from "../api/schema";
import { serial } from "../state/coalesce";
import { ask } from "../ui/ask";
import { Dialog, DialogButtons } from "../ui/Dialog";
import { complain } from "../ui/toast";
import { go, sourceUrl } from "../ui/urls";
import { newPipe } from "./newPipe";
import { Reading } from "./Reading";

type Sending = { name: string; share: number; request: XMLHttpRequest };

const useUploads = create<{ sending?: Sending; arrived: Uploaded[] }>(() => ({ arrived: [] }));
const oneAtATime = serial();

/** Gives nothing if it is cancelled. Unlike fetch, XMLHttpRequest tells how far an upload is. */
function send(file: File, replace: boolean): Promise<Uploaded | undefined> {
  return new Promise<Uploaded | undefined>((resolve, reject) => {
    const request = new XMLHttpRequest();
    const report = (share: number): void => useUploads.setState({ sending: { name: file.name, share, request } });
    request.open("POST", `/api/data?${new URLSearchParams({ name: file.name, replace: String(replace) })}`);
    for (const [name, value] of Object.entries(keyHeader())) request.setRequestHeader(name, value);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => report(loaded / total);
    request.onload = () =>
      request.status === 200 ? resolve(request.response) : reject(new ApiError(request.status, request.response));
    request.onerror = () => reject(unreachable());
    request.onabort = () => resolve(undefined);
    report(0);
    request.send(file);
  }).finally(() => useUploads.setState({ sending: undefined }));
}

async function upload(file: File): Promise<void> {
  const uploaded = await send(file, false).catch(async (error) => {
    if (!(error instanceof ApiError && error.current)) throw error;
    const question = {
      title: `${error.current.path} exists already`,
      detail: "The pipes that read it will read the new file.",
      action: "Replace",
    };
    return (await ask(question)) ? send(file, true) : undefined;
  });
  if (!uploaded) return;
  announce("files");
  useUploads.setState(({ arrived }) => ({ arrived: [...arrived, uploaded] }));
}

function uploadAll(files?: FileList | null): void {
  for (const file of files ?? []) oneAtATime(() => upload(file)).catch(complain);
}

export function chooseFiles(): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () => uploadAll(input.files);
  input.click();
}

/** Takes files that are dropped on any page, and shows how each was read. */
export function Uploads(): ReactNode {
  const { sending, arrived } = useUploads();
  const [hovering, setHovering] = useState(false);
  useLayoutEffect(() => {
    const listener = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      setHovering(event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null));
      if (event.type === "drop") uploadAll(event.dataTransfer.files);
    };
    const ending = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const)
      addEventListener(type, listener, { capture: true, signal: ending.signal });
    return () => ending.abort();
  }, []);

  const [first] = arrived;
  const next = (): void => useUploads.setState({ arrived: arrived.slice(1) });
  const leaveFor = (where: () => unknown) => (): void => {
    useUploads.setState({ arrived: [] });
    where();
  };
  return (
    <>
      {hovering && (
        <div className="pointer-events-none fixed inset-3 z-50 flex items-center justify-center gap-2 rounded-xl border-2 border-accent border-dashed bg-page/85 font-semibold text-[15px]">
          <FileUp /> Drop to add to data/
        </div>
      )}
      {sending && (
        <aside aria-label="Upload" className="popup fixed right-4 bottom-4 flex items-center gap-3 pl-3 tabular-nums">
          Uploading {sending.name}… {Math.floor(sending.share * 100)}%
          <button type="button" className="button" onClick={() => sending.request.abort()}>
            Cancel
          </button>
        </aside>
      )}
      {first && (
        <Dialog key={first.path} title={`${first.source} is now a source`} onClose={next} wide>
          <div className="flex min-h-0 flex-col overflow-hidden rounded-md border">
            <Reading source={first.source} />
          </div>
          <DialogButtons onClose={next} close={arrived.length > 1 ? "Next file" : "Close"}>
            <button type="button" className="button" onClick={leaveFor(() => go(sourceUrl(first.source)))}>
              See rows and options
            </button>
            <button
              type="button"
              data-autofocus
              className="button primary"
              onClick={leaveFor(() => newPipe(first.source).catch(complain))}
            >
              New pipe from it
            </button>
          </DialogButtons>
        </Dialog>
      )}
    </>
  );
}
