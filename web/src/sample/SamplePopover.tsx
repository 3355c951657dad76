import { ListFilter } from "lucide-react";
import { Popover } from "radix-ui";
import { type ReactNode, useState } from "react";
import { useStore } from "zustand";
import type { Previewer } from "../state/previewer";
import { SampleForm } from "./SampleForm";

/** What the page around a sample offers it. */
export type Host = {
  variables(): string[];
  /** Saves any renaming first, since views, charts and descriptions are kept by name. It reports whether they can be written. */
  settleNames(): Promise<boolean>;
  /** What can be made of a filter. */
  fromFilter(): { label: string; run: (filter: string) => Promise<unknown> }[];
};

export const plainHost: Host = {
  variables: () => [],
  settleNames: async () => true,
  fromFilter: () => [],
};

export function SamplePopover({ previewer, host }: { previewer: Previewer; host: Host }): ReactNode {
  const [open, setOpen] = useState(false);
  const ready = useStore(previewer.store, ({ latest }) => Boolean(latest?.rows?.columns.length));
  const { look, rows } = previewer.state.latest ?? {};
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger className="button" disabled={!ready}>
        <ListFilter /> Sample
      </Popover.Trigger>
      <Popover.Content
        aria-label="Sample"
        align="start"
        sideOffset={4}
        collisionPadding={8}
        className="popup max-h-(--radix-popover-content-available-height) w-[34rem] overflow-auto p-3"
        // The first Escape closes only the list of completions.
        onEscapeKeyDown={(event) => document.querySelector(".cm-tooltip-autocomplete") && event.preventDefault()}
      >
        {look && rows && (
          <SampleForm
            {...{ look, rows, host }}
            initial={previewer.state.view.sample}
            onApply={previewer.setSample}
            onClose={() => setOpen(false)}
          />
        )}
      </Popover.Content>
    </Popover.Root>
  );
}
