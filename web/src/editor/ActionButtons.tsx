import type { LucideIcon } from "lucide-react";
import { ContextMenu, DropdownMenu } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { classes } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { shortcut } from "../ui/keys";
import { type Action, type ActionName, perform } from "./actions";
import { useAction, useActions } from "./context";

const keyOf = ({ keys }: Action): string => shortcut(keys?.[0]);

export function ActionButton({
  name,
  label,
  className,
}: {
  name: ActionName;
  label?: string | true;
  className?: string;
}): ReactNode {
  const action = useAction(name);
  const common = {
    title: keyOf(action) ? `${action.label} (${keyOf(action)})` : action.label,
    disabled: !action.enabled,
    onClick: () => perform(action),
  };
  if (!label) return <IconButton icon={action.icon} label={action.label} className={className} {...common} />;
  return (
    <button type="button" className={classes("button", className)} {...common}>
      <action.icon />
      {label === true ? action.label : label}
    </button>
  );
}

export function ActionLabel({ action }: { action: Action }): ReactNode {
  return (
    <>
      <action.icon className="text-quiet" />
      <span className="flex-1">{action.label}</span>
      <kbd className="pl-4 font-sans text-quiet text-xs">{keyOf(action)}</kbd>
    </>
  );
}

export function Items({ names, Item }: { names: ActionName[]; Item: typeof DropdownMenu.Item }): ReactNode {
  const all = useActions();
  return names.map((name) => (
    // The action waits for the menu to close, or that would take the focus from a dialog that it opens.
    <Item key={name} className="option" disabled={!all[name].enabled} onSelect={() => setTimeout(perform, 0, all[name])}>
      <ActionLabel action={all[name]} />
    </Item>
  ));
}

type MenuProps = { label: string; icon: LucideIcon; names: ActionName[]; className?: string };

export function ActionMenu({ label, icon, names, className }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <IconButton icon={icon} label={label} className={className} />
      </DropdownMenu.Trigger>
      <DropdownMenu.Content className="popup" align="end" sideOffset={4}>
        <Items names={names} Item={DropdownMenu.Item} />
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  );
}

export const nodeActions: ActionName[] = [
  "add",
  "runNode",
  "open",
  "detach",
  "rename",
  "duplicate",
  "pin",
  "showChart",
  "showSql",
  "showYaml",
  "delete",
];

export function ActionsOnRightClick({ children }: { children: ReactElement }): ReactNode {
  return (
    <ContextMenu.Root modal={false}>
      <ContextMenu.Trigger asChild>{children}</ContextMenu.Trigger>
      <ContextMenu.Content className="popup">
        <Items names={[...nodeActions, "arrange"]} Item={ContextMenu.Item} />
      </ContextMenu.Content>
    </ContextMenu.Root>
  );
}
