import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { Check, Plus } from "lucide-react";
import { type ClipboardEvent, type ReactNode, useState } from "react";
import { answer, api } from "../api/client";
import type { View } from "../api/schema";
import { contentOf } from "../grid/Body";
import { Panel } from "../state/panel";
import { classes, count, grouped } from "../ui/format";
import { useSettled } from "../ui/hooks";
import { Trouble } from "../ui/Trouble";
import { useTarget } from "./useColumns";
import { listedValues, pastedValues } from "./values";

type Props = {
  view: View;
  column: string;
  chosen: string[];
  /** Several values can be chosen, and typed or pasted as a list. */
  several?: boolean;
  onChange(chosen: string[]): void;
};

const panel = new Panel();

export const shownValue = (value: string): ReactNode => contentOf(value, Infinity);

/** A column's commonest values, whatever the filters, with a search that the server does. */
export function ValueList({ view, column, chosen, several, onChange }: Props): ReactNode {
  const [typed, setTyped] = useState("");
  const search = useSettled(typed, 120);
  const body = { ...useTarget(view), column, search };
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ["view-values", body],
    queryFn: ({ signal }) => panel.ask(({ params }) => answer(api.POST("/api/values/{panel}", { params, signal, body }))),
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  // Narrowing the last answer keeps Enter from taking a value that the text no longer matches.
  const values = (data?.values ?? [])
    .filter(({ text }) => text.toLowerCase().includes(typed.toLowerCase()))
    .sort((a, b) => Number(b.text === typed) - Number(a.text === typed));
  const outdated = isPlaceholderData || search !== typed;

  const add = (more: string[]): void => {
    onChange(several ? [...new Set([...chosen, ...more])] : more);
    setTyped("");
  };
  const toggle = (value: string): void =>
    onChange(!several ? [value] : chosen.includes(value) ? chosen.filter((other) => other !== value) : [...chosen, value]);
  const onPaste = (event: ClipboardEvent): void => {
    const pasted = pastedValues(event.clipboardData.getData("text/plain"));
    if (!several || pasted.length < 2) return;
    event.preventDefault();
    add(pasted);
  };
  const listed = several && typed.includes(",") ? listedValues(typed) : [];
  return (
    <Command label={`Search the values of ${column}`} shouldFilter={false} vimBindings={false} className="grid gap-1 *:min-w-0">
      <Command.Input
        className="input"
        placeholder={several ? "Search, type a value or paste a list" : "Search"}
        value={typed}
        onValueChange={setTyped}
        onPaste={onPaste}
      />
      <Command.List label={`Values of ${column}`} className={classes("veiled max-h-64 overflow-auto", outdated && "outdated")}>
        {values.map(({ text, rows }) => (
          <Command.Item
            key={text}
            // The library trims its values, and takes an empty one for none.
            value={JSON.stringify(text)}
            aria-checked={chosen.includes(text)}
            className="option"
            onSelect={() => toggle(text)}
          >
            <span className={classes("flex shrink-0 text-accent", several && "rounded-sm border border-edge")}>
              <Check className={classes(!chosen.includes(text) && "invisible")} />
            </span>
            <span className="flex-1 overflow-hidden text-ellipsis whitespace-pre">{shownValue(text)}</span>
            <span className="text-quiet text-xs tabular-nums">{grouped(rows)}</span>
          </Command.Item>
        ))}
        {listed.length > 0 && (
          <Command.Item value="list" className="option" onSelect={() => add(listed)}>
            <Plus /> <span className="truncate">{`Add ${count(listed.length, "value")}, split at the commas`}</span>
          </Command.Item>
        )}
        {typed && !values.some(({ text }) => text === typed) && (
          <Command.Item value="typed" className="option" onSelect={() => add([typed])}>
            <Plus /> <span className="truncate">{`${several ? "Add" : "Use"} “${typed}”`}</span>
          </Command.Item>
        )}
      </Command.List>
      <div className="border-t px-2 pt-1 text-quiet text-xs">
        <Trouble problem={error ?? undefined} />
        <p role="status">{!error && (data ? extent(data.values.length, data.distinct, search) : "Listing the values…")}</p>
      </div>
    </Command>
  );
}

function extent(listed: number, distinct: number, search: string): string {
  const all = count(distinct, search ? "matching value" : "value");
  return listed < distinct
    ? `The commonest ${grouped(listed)} of ${all}. Search to find others.`
    : `${all}, counted before the filters`;
}
