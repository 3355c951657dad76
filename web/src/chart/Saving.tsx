import { Ellipsis } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";
import type { Chart, PresentChart } from "../api/schema";
import { describe as titleOf } from "../picture";
import type { Host } from "../sample/SamplePopover";
import { chooseChart, editChart } from "../state/charts";
import { ask } from "../ui/ask";
import { classes } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { complain } from "../ui/toast";
import { writeChart } from "./saved";

type Props = {
  output: string;
  address: string;
  host: Host;
  saved: PresentChart[];
  edits: Map<string, Chart>;
  /** The open chart. */
  name: string;
  chart: Chart;
};

/** Switches between an output's charts, and saves or deletes the open one. */
export function Saving({ output, address, host, saved, edits, name, chart }: Props): ReactNode {
  const stored = saved.find((other) => other.name === name);
  const edited = edits.has(name);
  // The settings stay unsaved, under their new name, until the list has them.
  const write = async (as: string): Promise<void> => {
    if (!(await writeChart(host, address, as, chart))) return;
    editChart(output, name);
    editChart(output, as, chart);
    chooseChart(output, as);
  };
  const saveAs = async (): Promise<void> => {
    const refuse = (typed: string): string | undefined =>
      saved.some((other) => other.name.toLowerCase() === typed.toLowerCase()) ? "Another chart has this name." : undefined;
    const detail = "It is saved in charts.json, for everyone who opens the project.";
    const initial = stored ? `${name} (copy)` : name || titleOf(chart);
    const as = await ask({ title: "Save the chart", detail, action: "Save", name: { initial, refuse } });
    if (as) await write(as);
  };
  const remove = async (): Promise<void> => {
    const sure = await ask({ title: `Delete the chart “${name}”?`, action: "Delete" });
    if (!sure || !(await writeChart(host, address, name))) return;
    editChart(output, name);
    chooseChart(output, saved.find((other) => other !== stored)?.name ?? "");
  };
  const item = (label: string, enabled: boolean, run: () => Promise<void>): ReactNode => (
    // The action waits for the menu to close, or that would take the focus from its dialog.
    <DropdownMenu.Item className="option" disabled={!enabled} onSelect={() => setTimeout(() => run().catch(complain))}>
      {label}
    </DropdownMenu.Item>
  );
  // Someone else may have deleted a chart that has unsaved settings here.
  const names = [...new Set([...saved.map((other) => other.name), ...edits.keys()])].filter(Boolean);
  return (
    <>
      <select
        aria-label="Saved charts"
        title={name}
        className="input h-6 min-h-0 w-full truncate px-1 font-medium"
        value={name}
        onChange={(event) => chooseChart(output, event.target.value)}
      >
        {[...names, ""].map((other) => (
          <option key={other} value={other}>
            {other || "New chart"}
            {other !== name && edits.has(other) && " (unsaved)"}
          </option>
        ))}
      </select>
      <span role="status" className={classes("flex-1 pl-1 text-xs", edited ? "font-medium text-warn" : "text-quiet")}>
        {edited ? "Unsaved chart" : stored && !stored.problem ? "Saved" : "Suggested"}
      </span>
      <button
        type="button"
        className="button h-6"
        disabled={stored && !stored.problem && !edited}
        onClick={() => (stored ? write(name) : saveAs()).catch(complain)}
      >
        Save chart
      </button>
      <DropdownMenu.Root modal={false}>
        <DropdownMenu.Trigger asChild>
          <IconButton icon={Ellipsis} label="More for this chart" className="h-6" />
        </DropdownMenu.Trigger>
        <DropdownMenu.Content className="popup" align="start" sideOffset={4}>
          {item("Save as…", true, saveAs)}
          {item("Discard changes", edited, async () => editChart(output, name))}
          {item("Delete…", Boolean(stored), remove)}
        </DropdownMenu.Content>
      </DropdownMenu.Root>
    </>
  );
}
