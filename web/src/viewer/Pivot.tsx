import { ArrowLeft, Plus, X } from "lucide-react";
import { DropdownMenu, Switch } from "radix-ui";
import type { ReactNode } from "react";
import type { TabularColumn, ViewPivot } from "../api/schema";
import { label, typeName } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { type Draft, functions } from "./draft";
import { Part } from "./Part";

type Props = Pick<Draft, "pivot" | "pivoting"> & {
  columns: TabularColumn[];
  trouble: ReactNode;
  onChange(change: Partial<Draft>): void;
  onHideRepeats(hidden: boolean): void;
};

export function Pivot({ pivot, pivoting, columns, trouble, onChange, onHideRepeats }: Props): ReactNode {
  const set = (change: Partial<ViewPivot>): void => onChange({ pivot: { ...pivot, ...change } });
  const dimensions = [...(pivot.rows ?? []), ...(pivot.columns ?? [])];
  const toggle = (
    <Switch.Root
      aria-label="Pivot"
      checked={pivoting}
      className="h-4.5 w-8 rounded-full bg-quiet p-0.5 outline-offset-2 aria-checked:bg-accent"
      onCheckedChange={(on) => onChange({ pivoting: on })}
    >
      <Switch.Thumb className="block size-3.5 rounded-full bg-page motion-safe:transition-transform data-[state=checked]:translate-x-3.5" />
    </Switch.Root>
  );
  return (
    <Part title="Pivot" action={toggle}>
      {pivoting && (
        <>
          {(["rows", "columns", "values"] as const).map((role) => (
            <Role
              key={role}
              title={label(role)}
              names={pivot[role] ?? []}
              offered={columns.filter(({ name }) => !(role === "values" ? (pivot.values ?? []) : dimensions).includes(name))}
              onChange={(names) => set({ [role]: names })}
            />
          ))}
          <label className="flex items-center gap-2">
            <span className="w-16 text-quiet">Function</span>
            <select
              aria-label="Pivot function"
              className="input flex-1"
              value={pivot.function}
              onChange={(event) => set({ function: event.target.value as ViewPivot["function"] })}
            >
              {functions.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </label>
          <label className="flex h-6 items-center gap-2">
            <input
              type="checkbox"
              checked={Boolean(pivot.hide_repeats)}
              onChange={(event) => onHideRepeats(event.target.checked)}
            />
            Don't repeat row labels
          </label>
          {trouble}
        </>
      )}
    </Part>
  );
}

type RoleProps = { title: string; names: string[]; offered: TabularColumn[]; onChange(names: string[]): void };

/** The columns that have one role in the pivot, in order. */
function Role({ title, names, offered, onChange }: RoleProps): ReactNode {
  return (
    <fieldset aria-label={title} className="flex gap-2">
      <span className="w-16 shrink-0 text-quiet leading-7">{title}</span>
      <div className="flex min-w-0 flex-1 flex-wrap items-center gap-1 rounded-md border border-edge/70 p-0.5">
        {names.map((name, i) => (
          <div key={name} className="flex h-6 max-w-full items-center rounded bg-accent-wash pl-2">
            <span className="truncate">{name}</span>
            {i > 0 && (
              <IconButton
                icon={ArrowLeft}
                label={`Move ${name} earlier in ${title}`}
                className="size-6"
                onClick={() => onChange(names.toSpliced(i, 1).toSpliced(i - 1, 0, name))}
              />
            )}
            <IconButton
              icon={X}
              label={`Remove ${name} from ${title}`}
              className="size-6"
              onClick={() => onChange(names.toSpliced(i, 1))}
            />
          </div>
        ))}
        <DropdownMenu.Root modal={false}>
          <DropdownMenu.Trigger
            aria-label={`Add to ${title}`}
            className="button bare h-6 flex-1 justify-start"
            disabled={offered.length === 0}
          >
            <Plus /> {names.length === 0 && "Add"}
          </DropdownMenu.Trigger>
          <DropdownMenu.Content
            align="start"
            sideOffset={4}
            collisionPadding={8}
            className="popup max-h-(--radix-dropdown-menu-content-available-height) w-64 overflow-auto"
          >
            {offered.map(({ name, type }) => (
              <DropdownMenu.Item key={name} className="option" onSelect={() => onChange([...names, name])}>
                <span className="flex-1 truncate">{name}</span>
                <span className="max-w-28 truncate text-quiet text-xs">{typeName(type)}</span>
              </DropdownMenu.Item>
            ))}
          </DropdownMenu.Content>
        </DropdownMenu.Root>
      </div>
    </fieldset>
  );
}
