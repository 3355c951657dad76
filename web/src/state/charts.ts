import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { currentProject } from "../api/queries";
import type { Chart } from "../api/schema";

/** Which chart of an output is open, and the unsaved settings of each. A chart that has never been saved is named "". */
export type Charting = { chosen?: string; edits: [string, Chart][] };

const untouched: Charting = { edits: [] };

const useChartings = create<Record<string, Charting | undefined>>()(
  persist(() => ({}), { name: "penstock-charts", storage: createJSONStorage(() => sessionStorage) }),
);

const keyOf = (output: string): string => `${currentProject().id} ${output}`;

export const useCharting = (output: string): Charting => useChartings((all) => all[keyOf(output)] ?? untouched);

const change = (output: string, part: (before: Charting) => Partial<Charting>): void =>
  void useChartings.setState(({ [keyOf(output)]: before = untouched }) => ({ [keyOf(output)]: { ...before, ...part(before) } }));

export const chooseChart = (output: string, chosen?: string): void => change(output, () => ({ chosen }));

/** Without a chart, the unsaved settings are dropped. */
export function editChart(output: string, name: string, chart?: Chart): void {
  change(output, ({ edits }) => {
    const others = edits.filter(([other]) => other !== name);
    return { edits: chart ? [...others, [name, chart]] : others };
  });
}

export function moveCharts(from: string, to: string): void {
  useChartings.setState((all) => ({ [keyOf(to)]: all[keyOf(from)], [keyOf(from)]: undefined }));
}
