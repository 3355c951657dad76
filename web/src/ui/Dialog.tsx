import { type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { classes } from "./format";

type Props = { title: string; onClose: () => void; children: ReactNode; wide?: boolean; bare?: boolean };

/** A modal dialog, which is open while it is rendered. An element with data-autofocus takes the focus. */
export function Dialog({ title, onClose, children, wide, bare }: Props): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      aria-labelledby={heading}
      closedby={bare ? "any" : "closerequest"}
      onCancel={onClose}
      className={classes(
        "popup mx-auto mt-[12vh] flex max-h-[78vh] max-w-[92vw] flex-col backdrop:bg-[#0006]",
        wide ? "w-3xl" : "w-lg",
        bare ? "p-0" : "gap-3 p-4",
      )}
    >
      <h2 id={heading} className={bare ? "sr-only" : "break-words font-semibold text-[15px]"}>
        {title}
      </h2>
      {children}
    </dialog>
  );
}

export function DialogButtons({
  onClose,
  close = "Cancel",
  children,
}: {
  onClose: () => void;
  close?: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="flex justify-end gap-2">
      <button type="button" className="button" onClick={onClose}>
        {close}
      </button>
      {children}
    </div>
  );
}
