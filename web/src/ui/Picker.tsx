import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from "react";
import { classes } from "./format";

export type Option = { value: string; detail?: string };

type Props = {
  label: string;
  value: string;
  options: Option[];
  onChange: (value: string) => void;
  /** Called instead of onChange when an option, or typed text, is settled on. */
  onPick?: (value: string) => void;
  placeholder?: string;
  className?: string;
};

const mostShown = 200;
const listHeight = 230;

/** A text box that offers options. Any text is allowed, since it may be a template. */
export function Picker({ label, value, options, onChange, onPick, placeholder, className = "input" }: Props): ReactNode {
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const [open, setOpen] = useState<{ anchor: DOMRect; typed: boolean }>();
  const [active, setActive] = useState(-1);
  const wanted = open?.typed ? value.toLowerCase() : "";
  const matches = open ? options.filter((option) => option.value.toLowerCase().includes(wanted)).slice(0, mostShown) : [];

  const show = (typed: boolean): void => {
    setOpen(input.current ? { anchor: input.current.getBoundingClientRect(), typed } : undefined);
    setActive(-1);
  };
  const pick = (picked: string): void => {
    (onPick ?? onChange)(picked);
    setOpen(undefined);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && !open) show(false);
    else if (step) setActive(Math.min(matches.length - 1, Math.max(0, active + step)));
    else if (event.key === "Enter")
      pick((matches[active] ?? (open?.typed && matches.length === 1 ? matches[0] : undefined))?.value ?? value);
    else if (event.key === "Escape" && open) setOpen(undefined);
    else return;
    event.preventDefault();
  };
  useEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [id, active]);
  useEffect(() => {
    if (!open) return;
    const follow = (event: Event): void => {
      const field = input.current;
      if (field && (event.target as Node).contains(field)) setOpen({ ...open, anchor: field.getBoundingClientRect() });
    };
    addEventListener("scroll", follow, true);
    return () => removeEventListener("scroll", follow, true);
  }, [open]);

  return (
    <>
      <input
        ref={input}
        role="combobox"
        aria-label={label}
        aria-expanded={matches.length > 0}
        aria-controls={matches.length > 0 ? id : undefined}
        aria-activedescendant={matches[active] && `${id}-${active}`}
        autoComplete="off"
        spellCheck={false}
        className={classes("w-full", className)}
        value={value}
        placeholder={placeholder}
        onChange={(event) => {
          onChange(event.target.value);
          show(true);
        }}
        onClick={() => show(false)}
        onBlur={() => (onPick && value ? pick(value) : setOpen(undefined))}
        onKeyDown={onKeyDown}
      />
      {open && matches.length > 0 && (
        <div
          id={id}
          role="listbox"
          aria-label={`Options for ${label}`}
          tabIndex={-1}
          className="popup fixed w-72 overflow-auto"
          style={{
            left: Math.min(open.anchor.left, innerWidth - 296),
            maxHeight: listHeight,
            ...(open.anchor.bottom + listHeight < innerHeight
              ? { top: open.anchor.bottom + 4 }
              : { bottom: innerHeight - open.anchor.top + 4 }),
          }}
          onMouseDown={(event) => event.preventDefault()}
        >
          {matches.map((option, i) => (
            <div
              key={option.value}
              id={`${id}-${i}`}
              role="option"
              tabIndex={-1}
              aria-selected={i === active}
              className="option hover:bg-hover"
              onMouseDown={() => pick(option.value)}
            >
              <span className="flex-1 truncate">{option.value}</span>
              <span className="max-w-28 truncate text-quiet text-xs">{option.detail}</span>
            </div>
          ))}
        </div>
      )}
    </>
  );
}
