import { create } from "zustand";
import { persist } from "zustand/middleware";
import { currentProject } from "../api/queries";
import type { PreviewLook, Sample, TabularColumn } from "../api/schema";

export const mostSampled = 10_000;
export const usualLimit = 100;
const mostRemembered = 500;

/** Leaves out what has no effect, so that two samples of the same rows are equal. */
export function tidy({ rows, limit, seed, filter, sort }: Sample): Sample {
  const limited = rows === "first" || rows === "random";
  return {
    ...(filter?.trim() && { filter: filter.trim() }),
    ...(sort?.length && { sort: sort.map(({ column, descending }) => ({ column, ...(descending && { descending }) })) }),
    ...(limited && { rows, limit: limit || usualLimit }),
    ...(rows === "random" && seed && { seed }),
  };
}

export const isSame = (a: Sample, b: Sample): boolean => JSON.stringify(tidy(a)) === JSON.stringify(tidy(b));
export const isAll = (sample: Sample): boolean => isSame(sample, {});

/** Reports whether a look is at all of an output's rows, in their own order. */
export const isPlain = ({ sample = {}, search, failing }: PreviewLook): boolean => isAll(sample) && !search && !failing;

const resultOf = ({ environment, box, params, drafts, query, stale, failing }: Partial<PreviewLook>): string =>
  JSON.stringify([environment, box, params, drafts, query, stale || false, failing || ""]);

/** Reports whether two looks differ in no more than their samples and searches. */
export const isSameResult = (a: Partial<PreviewLook>, b: Partial<PreviewLook>): boolean => resultOf(a) === resultOf(b);

/** A filter may name any column, so it goes along only to rows that have them all. */
export function carries(sample: Sample, from: TabularColumn[], to: TabularColumn[]): boolean {
  const has = (name: string): boolean => to.some((column) => column.name.toLowerCase() === name.toLowerCase());
  const needed = sample.filter ? from.map(({ name }) => name) : (sample.sort ?? []).map(({ column }) => column);
  return !isAll(sample) && needed.every(has);
}

const useSamples = create<{ byOutput: [string, Sample][] }>()(
  persist(() => ({ byOutput: [] as [string, Sample][] }), { name: "penstock-samples" }),
);

const keyOf = (output: string): string => `${currentProject().id} ${output}`;

export const rememberedFor = (output: string): Sample => new Map(useSamples.getState().byOutput).get(keyOf(output)) ?? {};

export function remember(output: string, sample: Sample): void {
  void useSamples.persist.rehydrate(); // another tab may have added its own
  const others = useSamples.getState().byOutput.filter(([key]) => key !== keyOf(output));
  useSamples.setState({ byOutput: isAll(sample) ? others : [...others.slice(1 - mostRemembered), [keyOf(output), sample]] });
}

export function moveSample(from: string, to: string): void {
  remember(to, rememberedFor(from));
  remember(from, {});
}
