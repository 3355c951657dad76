import type {
  EditNode,
  EditValue,
  JobState,
  PlanBox,
  PresentPoint,
  PreviewChecked,
  PreviewDraft,
  PreviewFacts,
  PreviewProblem,
} from "../api/schema";
import type { Positions } from "../state/document";
import type { OfferKey } from "./offers";

export const tabs = ["data", "chart", "columns", "tests", "log", "problems", "sql", "yaml", "history"] as const;
export type Tab = (typeof tabs)[number];

/** Where a new node goes: after a table, perhaps on its edge to a node, perhaps at a spot. */
export type Site = { from?: string; before?: string; at?: PresentPoint };

export type State = {
  environment: string;
  /** The pipe's file, or the template's in an opened component. */
  file?: string;
  /** Why there is nothing to edit. */
  failure?: string;
  draft?: PreviewDraft;
  /** While the text is not YAML, the draft is the last one that was. */
  frozen: boolean;
  /** Where the nodes stand, unless the document has moved them. */
  positions: Positions;
  selected?: string;
  /** The box whose rows are shown, if that is another output of the selected node, or an input. */
  dataset?: string;
  /** The saved files' rows are shown, though the draft changes them. */
  saved?: boolean;
  logOf: "node" | "pipe";
  /** A new node whose form has yet to take the focus. */
  added?: string;
  /** A form as it is typed, with the blank rows that the YAML leaves out. The head's node is "". */
  form?: { node: string; body: EditValue };

  checked?: PreviewChecked;
  checking: boolean;
  /** Grows with each check that has come back. */
  checks: number;
  /** The problems that only computing a preview has shown. */
  failures: (PreviewProblem & { seenIn: { box: string; key: string } })[];
  problems: PreviewProblem[];
  /** How many rows the previews had, by key. */
  seen: Record<string, { rows: number; more: boolean }>;
  jobs: JobState[];

  tab: Tab;
  /** The Problems tab opened by itself, and will close by itself. */
  borrowed: boolean;
  dialog?: { palette: "add" | "all"; site: Site } | { test: { node: string; filter: string } } | { offer: OfferKey } | "import";
  /** Each is a new object when something is to be scrolled to. */
  jump?: { problem: PreviewProblem };
  reveal?: { box?: string };
  column?: { column: string };
  line?: { line?: number; column?: number };
};

export const initial = (environment: string, address: URLSearchParams): State => ({
  environment,
  tab: tabs.find((known) => known === address.get("tab")) ?? "data",
  selected: address.get("node") ?? undefined,
  dataset: address.get("dataset") ?? undefined,
  positions: {},
  failures: [],
  problems: [],
  seen: {},
  jobs: [],
  frozen: false,
  checking: true,
  checks: 0,
  logOf: "node",
  borrowed: false,
});

export const boxOf = (state: State, id?: string): PlanBox | undefined => state.draft?.boxes.find((box) => box.id === id);
export const nodeOf = (state: State, name?: string): EditNode | undefined =>
  state.draft?.outline?.nodes.find((node) => node.name === name);

export const isExport = (state: State, name?: string): boolean => nodeOf(state, name)?.kind === "export";

/** The selected box, or else the pipe's output. */
export const viewed = (state: State): string | undefined => state.selected ?? (state.draft?.output || undefined);

/** The box that the results are about. For a node's rejects, it is the node. */
export const nodeShown = (state: State): string | undefined => boxOf(state, viewed(state))?.of ?? viewed(state);

/** The box whose rows are on screen. An export shows its input. */
export function datasetOf(state: State): string | undefined {
  const [node, chosen] = [boxOf(state, nodeShown(state)), boxOf(state, state.dataset)];
  if (chosen && (chosen === node || chosen.of === node?.id || node?.reads?.includes(chosen.id))) return chosen.id;
  return isExport(state, node?.id) ? node?.reads?.[0] : viewed(state);
}

/** The node that the results are about, or its other output if that is on screen. */
export const outputShown = (state: State): string | undefined =>
  boxOf(state, datasetOf(state))?.of === nodeShown(state) ? datasetOf(state) : nodeShown(state);

/** The name under which a box's sample is remembered. */
export const outputOf = (state: State, box: string): string => (box.startsWith("source:") ? box : `${state.file} ${box}`);

/** Tells whether unsaved changes give the dataset other rows. */
export const draftOf = (state: State): PreviewFacts["draft"] => state.checked?.boxes[datasetOf(state) ?? ""]?.draft;
export const showsSaved = (state: State): boolean => Boolean(state.saved) && draftOf(state) === "edited";
export const showsDraft = (state: State): boolean => Boolean(draftOf(state)) && !showsSaved(state);

export const runningJob = (state: State): JobState | undefined => state.jobs.findLast((job) => job.status === "running");
export const isSampled = (state: State): boolean => Object.values(state.checked?.boxes ?? {}).some((facts) => facts.sample);

// The message is left out, since it changes with each letter of a name that is being typed.
const identity = (problem: PreviewProblem): string => JSON.stringify([problem.box, problem.code, problem.place?.path]);

/** Takes in what a check or a preview found. A new problem borrows the place of the rows until it is fixed. */
export function withProblems(state: State, found: Partial<Pick<State, "checked" | "failures">>): Partial<State> {
  const { checked, failures } = { ...state, ...found };
  const sure = checked?.problems ?? [];
  const problems = [...sure, ...failures.filter((failure) => !sure.some((other) => other.message === failure.message))];
  const known = new Set(state.problems.map(identity));
  // What a run has failed on already stands above the rows, with the way to the log and to the stale result.
  const isTold = ({ box = "" }: PreviewProblem): boolean => Boolean(checked?.boxes[box]?.failed && !checked.boxes[box].draft);
  const untold = problems.filter((problem) => sure.includes(problem) || !isTold(problem));
  if (state.tab === "data" && untold.some((problem) => !known.has(identity(problem)))) {
    return { ...found, problems, tab: "problems", borrowed: true };
  }
  return state.borrowed && untold.length === 0 ? { ...found, problems, tab: "data", borrowed: false } : { ...found, problems };
}

/** Selecting a box that is in order gives the rows their place back. */
export const withRowsOf = (state: State, id?: string): Partial<State> =>
  id && state.borrowed && !state.problems.some(({ box }) => box === id) ? { tab: "data", borrowed: false } : {};
