import { type ReactNode, useEffect, useLayoutEffect, useState } from "react";
import type { Chart, PresentChart, PreviewRows, PreviewTarget, TabularColumn } from "../api/schema";
import type { Host } from "../sample/SamplePopover";
import { inAddress, setInAddress } from "../state/address";
import { chooseChart, editChart, useCharting } from "../state/charts";
import { stopped } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Prose } from "../ui/Prose";
import { ChartPane } from "./ChartPane";
import { isSameChart } from "./kinds";
import { Saving } from "./Saving";
import { suggest } from "./suggest";

/** An output, and all that is known of it. */
export type Charted = {
  target: PreviewTarget;
  rows: PreviewRows;
  columns: TabularColumn[];
  saved: PresentChart[];
  output: string;
};

/** Chooses the chart that the address names, and gives its name until that is done. */
function useLinked(output: string): string | undefined {
  const [linked, setLinked] = useState(() => inAddress("chart"));
  useLayoutEffect(() => {
    if (linked !== undefined) chooseChart(output, linked);
    setLinked(undefined);
  }, [output, linked]);
  return linked;
}

/** The chart pane of an output, with the charts that are saved for it. */
export function SavedCharts(props: Charted & { host: Host; paused: boolean }): ReactNode {
  const { target, rows, columns, saved, output, host, paused } = props;
  const charting = useCharting(output);
  const chosen = useLinked(output) ?? charting.chosen;
  const edits = new Map(charting.edits);
  const missing = chosen && !edits.has(chosen) && !saved.some(({ name }) => name === chosen);
  const name = (missing ? undefined : chosen) ?? saved[0]?.name ?? "";
  const stored = saved.find((other) => other.name === name);
  const original = stored && !stored.problem ? stored.chart : suggest(columns);
  const chart = edits.get(name) ?? original;

  const landed = stored && isSameChart(edits.get(name), stored.chart);
  useEffect(() => {
    if (landed) editChart(output, name);
    // A chart that someone else saves must not take the open one's place.
    if (name && chosen === undefined) chooseChart(output, name);
  }, [output, name, chosen, landed]);

  const link = name || saved.length > 0 ? name : undefined;
  useEffect(() => setInAddress({ chart: link }), [link]);
  useEffect(() => {
    const page = location.pathname;
    return () => void (location.pathname === page && setInAddress({ chart: undefined }));
  }, []);

  const edit = (next: Chart): void => {
    chooseChart(output, name);
    editChart(output, name, isSameChart(next, original) ? undefined : next);
  };
  return (
    <>
      {missing && <Notice tone="warn">This result has no chart named “{chosen}”.</Notice>}
      {stored?.problem && (
        <Notice tone="bad">
          <Prose>{`${stopped(stored.problem)} Mend the file, or save the chart below in its place.`}</Prose>
        </Notice>
      )}
      <ChartPane
        {...{ target, columns, chart, paused }}
        version={`${rows.key} ${rows.run?.id}`}
        identity={`${output} ${name}`}
        name={name || undefined}
        onChange={edit}
        actions={<Saving {...{ output, host, saved, edits, name, chart }} address={rows.address} />}
      />
    </>
  );
}
