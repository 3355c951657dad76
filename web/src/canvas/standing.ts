import type { PreviewFacts } from "../api/schema";
import { nodeOf, type State } from "../editor/state";
import { count } from "../ui/format";

export type Standing = "unset" | "problem" | "blocked" | "pending" | "running" | "failed" | "valid" | "ready";

/** A run speaks for a node while it lasts, and afterwards for as long as the node's failure holds. */
export function standingOf(state: State, id: string): Standing {
  const facts = state.checked?.boxes[id];
  const job = state.jobs.at(-1);
  const inRun =
    job?.order.environment === state.environment ? job.nodes.find((node) => node.name === facts?.step)?.status : undefined;
  if (job?.status === "running" && (inRun === "running" || inRun === "pending")) return inRun;
  if (job?.status === "running" && inRun === "finished") return "valid";
  if (state.problems.some((problem) => problem.box === id)) return "problem";
  if (nodeOf(state, id)?.unset) return "unset";
  if (facts?.blocked_by) return "blocked";
  if (facts?.failed || (job?.status === "running" && inRun === "error")) return "failed";
  return facts?.valid ? "valid" : "ready";
}

/** Such as "100+ rows". It is empty until they have been counted or previewed. */
export function rowsOf(facts: PreviewFacts | undefined, seen: State["seen"]): string {
  const preview = seen[facts?.key ?? ""];
  if (facts?.rows !== undefined) return count(facts.rows, "row");
  if (facts?.too_large) return "1M+ rows";
  if (!preview) return "";
  return preview.more ? `${preview.rows}+ rows` : count(preview.rows, "row");
}

export function shapeOf(facts: PreviewFacts | undefined, seen: State["seen"]): string {
  return [rowsOf(facts, seen), facts?.columns && count(facts.columns.length, "column")].filter(Boolean).join(" · ");
}
