import { X } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";
import { ApiError } from "../api/client";
import { sentence } from "./format";
import { IconButton } from "./IconButton";
import { Prose } from "./Prose";

const useToast = create<{ message?: string; hint?: string }>(() => ({}));
const dismiss = (): void => useToast.setState({}, true);
let timer: number | undefined;

export function toast(message: string, hint?: string): void {
  useToast.setState({ message, hint });
  clearTimeout(timer);
  timer = setTimeout(dismiss, 2000 + 60 * (message + (hint ?? "")).length);
}

export function complain(error: unknown): void {
  toast(error instanceof Error ? error.message : String(error), error instanceof ApiError ? error.hint : undefined);
}

export function Toasts(): ReactNode {
  const { message, hint } = useToast();
  return (
    <div role="status" className="fixed bottom-4 left-4 z-50 max-w-md">
      {message && (
        <div className="popup flex items-start gap-2 pl-3">
          <div className="min-w-0 break-words py-1">
            <Prose className="block font-medium">{sentence(message)}</Prose>
            {hint && <Prose className="block text-quiet">{sentence(hint)}</Prose>}
          </div>
          <IconButton icon={X} label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </div>
  );
}
