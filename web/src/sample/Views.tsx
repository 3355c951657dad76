import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { announce } from "../api/changes";
import { answer, api } from "../api/client";
import { useViews } from "../api/queries";
import type { Place, Sample } from "../api/schema";
import { isAll, isSame } from "../state/samples";
import { ask } from "../ui/ask";
import { IconButton } from "../ui/IconButton";
import { complain } from "../ui/toast";
import type { Host } from "./SamplePopover";

async function write(host: Host, address: string, name: string, sample?: Sample): Promise<void> {
  if (!(await host.settleNames())) return;
  await answer(api.PUT("/api/views", { body: { address, name, sample } }));
  announce("files");
}

export async function saveView(host: Host, address: string, sample: Sample): Promise<void> {
  const detail = "It is saved in views.json, for everyone who opens the project. A view of the same name is replaced.";
  const refuse = (name: string): string | undefined =>
    name.toLowerCase() === "all rows" ? "That one is always there." : undefined;
  const name = await ask({ title: "Save as a view", detail, action: "Save", name: { initial: "", refuse } });
  if (name) await write(host, address, name, sample);
}

type Props = { address: string; moves: Place["moves"]; sample: Sample; host: Host; onChoose: (sample: Sample) => void };

export function Views({ address, moves, sample, host, onChoose }: Props): ReactNode {
  const { data: views = [], error } = useViews(address, moves);
  const active = views.find((view) => !isAll(sample) && isSame(view.sample, sample))?.name;
  const remove = async (name: string): Promise<void> => {
    if (await ask({ title: `Delete the view “${name}”?`, action: "Delete" })) await write(host, address, name);
  };
  return (
    <>
      {[{ name: "All rows", sample: {} }, ...views].map((view) => (
        <button
          key={view.name}
          type="button"
          aria-pressed={isSame(view.sample, sample)}
          className="toggle max-w-48"
          onClick={() => onChoose(view.sample)}
        >
          {view.name}
        </button>
      ))}
      {active && (
        <IconButton
          icon={Trash2}
          label={`Delete the view ${active}`}
          className="h-6"
          onClick={() => remove(active).catch(complain)}
        />
      )}
      {error && <span className="text-bad">{error.message}</span>}
    </>
  );
}
