import { X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useStore } from "zustand";
import type { Previewer } from "../state/previewer";
import { grouped } from "../ui/format";
import { type Host, SamplePopover } from "./SamplePopover";
import { Views } from "./Views";

/** Chooses which rows the grid shows, and says which it does. */
export function SampleBar({ previewer, host }: { previewer: Previewer; host: Host }): ReactNode {
  const { sample, search, failing } = useStore(previewer.store, (preview) => preview.view);
  const output = useStore(previewer.store, (preview) => preview.output);
  const address = useStore(previewer.store, ({ latest }) => latest?.rows?.address);
  const moves = useStore(previewer.store, ({ latest }) => latest?.look.moves);
  const { rows, limit = 0, seed = 0, filter, sort = [] } = sample;
  const without = (part: typeof sample) => (): void => previewer.setSample({ ...sample, ...part });
  return (
    <div className="flex shrink-0 items-start gap-1.5 border-b py-1 pr-2 pl-1.5">
      <SamplePopover previewer={previewer} host={host} />
      <div className="flex max-h-16 min-h-7 min-w-0 flex-1 flex-wrap items-center gap-1.5 overflow-auto">
        {address && !failing && <Views {...{ address, moves, sample, host }} onChoose={previewer.setSample} />}
        {failing && <Chip label={`Rows that fail ${failing}`} onRemove={previewer.leaveFailing} />}
        {filter && <Chip label={filter} code onRemove={without({ filter: "" })} />}
        {sort.map((order) => (
          <Chip
            key={order.column}
            label={`${order.column} ${order.descending ? "descending" : "ascending"}`}
            short={`${order.column} ${order.descending ? "↓" : "↑"}`}
            onRemove={without({ sort: sort.filter((other) => other !== order) })}
          />
        ))}
        {rows === "first" && <Chip label={`First ${grouped(limit)}`} onRemove={without({ rows: "all" })} />}
        {rows === "random" && <Chip label={`${grouped(limit)} at random, seed ${seed}`} onRemove={without({ rows: "all" })} />}
      </div>
      <Search key={output} value={search ?? ""} previewer={previewer} />
    </div>
  );
}

function Chip({
  label,
  short,
  code,
  onRemove,
}: {
  label: string;
  short?: string;
  code?: boolean;
  onRemove: () => void;
}): ReactNode {
  return (
    <span className="flex h-6 max-w-72 items-center rounded-full bg-accent-wash pl-2.5" title={label}>
      <span className={code ? "truncate font-mono text-xs" : "truncate"}>{short ?? label}</span>
      <button
        type="button"
        aria-label={`Remove ${label}`}
        className="grid size-6 shrink-0 place-items-center rounded-full text-quiet hover:text-ink"
        onClick={onRemove}
      >
        <X />
      </button>
    </span>
  );
}

function Search({ value, previewer }: { value: string; previewer: Previewer }): ReactNode {
  const [typed, setTyped] = useState<string>();
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => {
      previewer.again({ search: typed });
      setTyped(undefined);
    }, 250);
    return () => clearTimeout(timer);
  }, [typed, previewer]);
  return (
    <input
      type="search"
      aria-label="Search all columns"
      placeholder="Search all columns"
      className="input w-40"
      value={typed ?? value}
      onChange={(event) => setTyped(event.target.value)}
    />
  );
}
