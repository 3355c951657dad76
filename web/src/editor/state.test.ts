import { expect, test } from "vitest";
import type { PreviewChecked, PreviewProblem } from "../api/schema";
import { type State, withProblems, withRowsOf } from "./state";

const problem = (box: string, message = `${box} is wrong`): PreviewProblem => ({ box, code: "sql", message });
const start = { tab: "data", borrowed: false, problems: [], failures: [] } as unknown as State;

function checked(state: State, ...problems: PreviewProblem[]): State {
  return { ...state, ...withProblems(state, { checked: { boxes: {}, ...state.checked, problems } as PreviewChecked }) };
}

test("a new problem borrows the place of the rows until the last one is fixed", () => {
  const two = checked(start, problem("a"), problem("b"));
  expect([two, checked(two, problem("b")), checked(two)].map(({ tab }) => tab)).toEqual(["problems", "problems", "data"]);
});

test("a tab that the user chose stays", () => {
  expect(checked({ ...start, tab: "sql" }, problem("a")).tab).toBe("sql");
  expect(checked(checked({ ...start, tab: "problems" }, problem("a"))).tab).toBe("problems");
});

test("a problem whose wording changes is not a new one", () => {
  const back: State = { ...checked(start, problem("a", "no column x")), tab: "data", borrowed: false };
  expect(checked(back, problem("a", "no column xy")).tab).toBe("data");
  expect(checked(back, problem("a"), problem("b")).tab).toBe("problems");
});

test("what both a check and a preview found is listed once", () => {
  const state = { ...start, failures: [problem("a"), problem("b")] } as State;
  expect(checked(state, problem("a")).problems).toEqual([problem("a"), problem("b")]);
});

test("a preview that fails as the last run did leaves the rows their place", () => {
  const failures = [problem("a")] as State["failures"];
  const facts = (a: object): PreviewChecked => ({ problems: [], boxes: { a } }) as unknown as PreviewChecked;
  const tabAfter = (a: object): unknown => withProblems({ ...start, checked: facts(a) }, { failures }).tab;
  expect([{ failed: true }, { failed: true, draft: "edited" }, {}].map(tabAfter)).toEqual([undefined, "problems", "problems"]);
  const beforeTheCheck = { ...start, ...withProblems(start, { failures }) };
  expect(withProblems(beforeTheCheck, { checked: facts({ failed: true }) }).tab).toBe("data");
});

test("selecting a box with no problem shows its rows", () => {
  const borrowed = checked(start, problem("a"));
  expect(["a", "b", undefined].map((id) => withRowsOf(borrowed, id).tab)).toEqual([undefined, "data", undefined]);
  expect(withRowsOf({ ...borrowed, borrowed: false }, "b")).toEqual({});
});
