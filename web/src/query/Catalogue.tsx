import { useQuery } from "@tanstack/react-query";
import { ChevronDown, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useEnvironment } from "../state/settings";
import { sentence } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Prose } from "../ui/Prose";
import { columnsOf, useTables } from "./tables";

type Props = { onPick: (name: string, isTable: boolean) => void };

const entry = "flex h-6 min-w-0 flex-1 items-center justify-between gap-2 rounded px-1.5 text-left hover:bg-hover";

export function Catalogue({ onPick }: Props): ReactNode {
  const [search, setSearch] = useState("");
  const groups = Object.entries(useTables())
    .map(([heading, names]) => ({ heading, names: names.filter((name) => name.toLowerCase().includes(search.toLowerCase())) }))
    .filter(({ names }) => names.length > 0);
  return (
    <section aria-label="Catalogue" className="flex min-h-0 flex-1 flex-col">
      <input
        type="search"
        aria-label="Find a table"
        placeholder="Find a table"
        className="input m-2 shrink-0"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <div className="min-h-0 flex-1 overflow-auto px-1.5">
        {groups.map(({ heading, names }) => (
          <div key={heading} className="pb-2">
            <h2 className="heading px-1.5 py-1">{heading}</h2>
            <ul>
              {names.map((name) => (
                <Table key={name} name={name} onPick={onPick} />
              ))}
            </ul>
          </div>
        ))}
        {groups.length === 0 && (
          <p className="px-1.5 text-quiet">
            {search ? "No table has such a name." : "The project has no source, table or shared pipe yet."}
          </p>
        )}
      </div>
    </section>
  );
}

function Table({ name, onPick }: Props & { name: string }): ReactNode {
  const [open, setOpen] = useState(false);
  const { data: columns, error } = useQuery({ ...columnsOf(useEnvironment(), name), enabled: open });
  return (
    <li>
      <div className="flex">
        <IconButton
          icon={open ? ChevronDown : ChevronRight}
          label={`Columns of ${name}`}
          aria-expanded={open}
          className="size-6 px-0"
          onClick={() => setOpen(!open)}
        />
        <button type="button" className={entry} title={`Insert ${name}`} onClick={() => onPick(name, true)}>
          <span className="truncate">{name}</span>
        </button>
      </div>
      {open && (
        <ul className="mb-1 ml-3 border-l pl-3">
          {columns?.map(({ value, detail }) => (
            <li key={value} className="flex">
              <button type="button" className={entry} title={`Insert ${value}`} onClick={() => onPick(value, false)}>
                <span className="truncate">{value}</span>
                <span className="max-w-24 shrink-0 truncate text-quiet text-xs">{detail}</span>
              </button>
            </li>
          ))}
          {(error || !columns) && (
            <li className={error ? "break-words px-1.5 text-bad" : "px-1.5 text-quiet"}>
              <Prose>{error ? sentence(error.message) : "Reading its columns…"}</Prose>
            </li>
          )}
        </ul>
      )}
    </li>
  );
}
