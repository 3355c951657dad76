import { expect, test } from "vitest";
import { get, record, text } from "../form/value";
import { type NewTest, withTest } from "./tests";

const small: NewTest = { name: "small", severity: "warning", filter: "n < 5", node: "paid" };
const code = (sql: string, filter = small.filter) => get(withTest(record({ sql: text(sql) }), { ...small, filter }), "sql")?.text;

test("a sql node gets the test in its code", () => {
  expect(code("SELECT 1 AS n\n")).toBe("SELECT 1 AS n;\n-- @test small: warning\nSELECT * FROM {{ output }} WHERE n < 5;\n");
});

test("a filter may name the node", () => {
  expect(code("FROM a", "Paid.n < 5")).toContain('FROM {{ output }} AS "paid" WHERE Paid.n < 5;');
});

test("no semicolon is doubled, or put in a comment or after a block", () => {
  for (const sql of ["FROM a;", "FROM a -- all", "FROM a; /* all */", "{% if x %}FROM a{% endif %}"]) {
    expect(code(sql)?.split("\n")[0]).toBe(sql);
  }
  expect(code("FROM a", "n < 5 -- few")).toMatch(/-- few\n$/);
});

test("any other node gets it after the tests that it has", () => {
  const unique = record({ unique: text("id") });
  const added = record({ name: text("small"), fail_when: text("n < 5") });
  const tests = (body: Parameters<typeof record>[0], severity: NewTest["severity"] = "error") =>
    get(withTest(record({ filter: text("true"), ...body }), { ...small, severity }), "tests")?.items;
  expect(tests({})).toEqual([added]);
  expect(tests({ tests: { shape: "list", items: [unique] } })).toEqual([unique, added]);
  expect(tests({ tests: unique })).toEqual([unique, added]);
  expect(get(tests({}, "warning")?.[0], "severity")?.text).toBe("warning");
});
