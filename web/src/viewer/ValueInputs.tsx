import { List, Plus, X } from "lucide-react";
import { Popover } from "radix-ui";
import { type ReactElement, type ReactNode, useState } from "react";
import type { View } from "../api/schema";
import { count } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { shownValue, ValueList } from "./ValueList";
import { type Calendar, partsOf } from "./values";

/** The label names the input, and the view is what the column's values are listed from. */
type Common = { label: string; view: View; column: string };

function ListButton({
  trigger,
  label,
  list,
}: {
  trigger: ReactElement;
  label: string;
  list(close: () => void): ReactNode;
}): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger asChild>{trigger}</Popover.Trigger>
      <Popover.Content aria-label={label} side="right" align="start" sideOffset={8} collisionPadding={8} className="popup w-80">
        {open && list(() => setOpen(false))}
      </Popover.Content>
    </Popover.Root>
  );
}

type OneProps = Common & { calendar?: Calendar; value?: string; placeholder: string; onChange(value?: string): void };

export function OneValue({ label, view, column, calendar, value, placeholder, onChange }: OneProps): ReactNode {
  const parts = calendar && partsOf(value, calendar);
  // A time waits here while it has no date.
  const [loneTime, setLoneTime] = useState("");
  const [date, time] = [parts?.date ?? "", value === undefined ? loneTime : (parts?.time ?? "")];
  const setMoment = (date: string, time: string): void => {
    setLoneTime(date || calendar === "time" ? "" : time);
    onChange((calendar === "time" ? time : date && `${date} ${time}`.trim()) || undefined);
  };
  return (
    <div className="flex gap-1">
      {parts && calendar !== "time" && (
        <input
          type="date"
          aria-label={label}
          max="9999-12-31"
          className="input shrink-0 grow basis-33"
          value={date}
          onChange={(event) => setMoment(event.target.value, time)}
        />
      )}
      {parts && calendar !== "date" && (
        <input
          type="time"
          aria-label={calendar === "time" ? label : `${label}: time, if any`}
          step={time.length > 5 || calendar === "time" ? 1 : undefined}
          className="input grow basis-36"
          value={time}
          onChange={(event) => setMoment(date, event.target.value)}
        />
      )}
      {!parts && (
        <input
          aria-label={label}
          autoComplete="off"
          spellCheck={false}
          className="input flex-1"
          placeholder={value === "" ? "empty text" : placeholder}
          value={value ?? ""}
          onChange={(event) => onChange(event.target.value || undefined)}
        />
      )}
      <ListButton
        label={`Values of ${column}`}
        trigger={<IconButton icon={List} label={`Choose from the list: ${label}`} disabled={!column} />}
        list={(close) => (
          <ValueList
            {...{ view, column }}
            chosen={value === undefined ? [] : [value]}
            onChange={([picked]) => {
              onChange(picked);
              close();
            }}
          />
        )}
      />
    </div>
  );
}

const mostChips = 12;

export function SeveralValues({
  label,
  view,
  column,
  values,
  onChange,
}: Common & { values: string[]; onChange(values: string[]): void }): ReactNode {
  const [unfolded, setUnfolded] = useState(false);
  const shown = unfolded ? values : values.slice(0, mostChips);
  return (
    <div className="grid gap-1 *:min-w-0">
      <div className="flex gap-1">
        <ListButton
          label={`Values of ${column}`}
          trigger={
            <button
              type="button"
              aria-label={`Choose ${label.toLowerCase()}`}
              className="button flex-1 font-normal"
              disabled={!column}
            >
              <Plus /> Choose values
            </button>
          }
          list={() => <ValueList several {...{ view, column, onChange }} chosen={values} />}
        />
        <IconButton icon={X} label={`Clear ${label.toLowerCase()}`} disabled={values.length === 0} onClick={() => onChange([])} />
      </div>
      <ul aria-label={label} className="flex flex-wrap gap-1 empty:hidden">
        {[...shown.entries()].map(([i, value]) => (
          <li key={i} className="flex h-6 max-w-full items-center rounded-md bg-accent-wash pl-2">
            <span className="overflow-hidden text-ellipsis whitespace-pre">{shownValue(value)}</span>
            <IconButton
              icon={X}
              label={`Remove ${value || "empty text"}`}
              className="size-6"
              onClick={() => onChange(values.toSpliced(i, 1))}
            />
          </li>
        ))}
        {shown.length < values.length && (
          <li>
            <button type="button" className="button bare h-6" onClick={() => setUnfolded(true)}>
              {count(values.length - shown.length, "more value")}
            </button>
          </li>
        )}
      </ul>
    </div>
  );
}
