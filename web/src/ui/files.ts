import { complain, toast } from "./toast";

export function save(name: string, address: string): void {
  const link = document.createElement("a");
  [link.download, link.href] = [name, address];
  link.click();
}

export function download(name: string, content: string | Blob): void {
  const address = URL.createObjectURL(new Blob([content]));
  save(name, address);
  URL.revokeObjectURL(address);
}

/** A page on plain http has no navigator.clipboard. The old command works there, for some seconds after a key or a click. */
export async function writeClipboard(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    const fill = (event: ClipboardEvent): void => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    addEventListener("copy", fill, true);
    const copied = document.execCommand("copy");
    removeEventListener("copy", fill, true);
    if (!copied) throw new Error("The browser refused to copy. Try again, or use Download.");
  }
}

export async function copy(text: string): Promise<void> {
  try {
    await writeClipboard(text);
    toast("Copied");
  } catch (error) {
    complain(error);
  }
}
