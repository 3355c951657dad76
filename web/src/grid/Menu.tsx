import { Copy, type LucideIcon, Maximize2, TableProperties } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";

export type Spot = { left: number; top: number };
type Props = { at: Spot; onCopy(withNames: boolean): void; onOpen(): void; onClose(): void };

const control = /Mac/.test(navigator.platform) ? "⌘" : "Ctrl+";

/** The menu of the selected cells. It is mounted only while open, which a ContextMenu around the grid would not be. */
export function Menu({ at, onCopy, onOpen, onClose }: Props): ReactNode {
  const item = (Icon: LucideIcon, label: string, keys: string, run: () => void): ReactNode => (
    // The action waits for the menu to close, so that a dialog gives the focus back to the grid.
    <DropdownMenu.Item className="option" onSelect={() => setTimeout(run)}>
      <Icon className="text-quiet" />
      <span className="flex-1">{label}</span>
      <kbd className="pl-4 font-sans text-quiet text-xs">{keys}</kbd>
    </DropdownMenu.Item>
  );
  return (
    <DropdownMenu.Root open modal={false} onOpenChange={onClose}>
      <DropdownMenu.Trigger tabIndex={-1} aria-label="Selected cells" className="fixed" style={at} />
      <DropdownMenu.Content className="popup outline-none" align="start" onCloseAutoFocus={(event) => event.preventDefault()}>
        {item(Copy, "Copy", `${control}C`, () => onCopy(false))}
        {item(TableProperties, "Copy with column names", `${control}Shift+C`, () => onCopy(true))}
        {item(Maximize2, "Open the value", "Enter", onOpen)}
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  );
}
