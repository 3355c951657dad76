import { expect, test } from "vitest";
import type { PreviewChecked, PreviewProblem } from "../api/schema";
import { type State, withProblems } from "./state";

const problem = (box: string, message = `${box} is wrong`): PreviewProblem => ({ box, code: "sql", message });
const start = { tab: "data", borrowed: false, problems: [], failures: [] } as unknown as State;

function checked(state: State, ...problems: PreviewProblem[]): State {
  return { ...state, ...withProblems(state, { checked: { problems } as PreviewChecked }) };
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
