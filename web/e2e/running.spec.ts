import { expect, test } from "./fixture";
import { endless, paidRows, sales } from "./shop";

const slow = `nodes:
  - paid: {from: orders, filter: status = 'paid'}
  - slow: {sql: "${endless}"}
  - file: {export: out/never.csv}
output: paid
`;

test("runs of a node and of the pipe stack in the log, and join the command line's in History", async ({
  editor,
  page,
  project,
}) => {
  await editor.open(sales);
  await editor.select("paid");
  await editor.button("Run up to this node").first().click();
  await expect(editor.log).toContainText([/Finished.*sales\.paid in dev/]);
  expect(project.read("out/totals.csv")).toBeUndefined();
  await editor.run.click();
  await expect(editor.log).toContainText(["sales.paid", /Finished.*out\/totals\.csv/]);
  expect(project.read("out/totals.csv")).toBe("customer,total\n10,42\n30,8\n");
  await expect(editor.node("file").getByRole("img", { name: "Up to date" })).toBeVisible();
  await editor.button("Clear").click();
  await expect(editor.log).toHaveCount(0);

  project.command("run", "sales", "--force");
  await editor.tab("History").click();
  await expect(editor.results.getByRole("row")).toContainText(["From", /command line.*1 file, 2 rows/, "editor", "editor"]);
  await editor.results.getByRole("link", { name: "Run 3" }).click();
  await page.getByRole("link", { name: "sales.totals" }).click();
  await editor.expectSelected("totals");
  await editor.type("SQL", "SELECT 1 AS n FROM paid");
  await editor.expectRows("n", "1", "1", "1");
  await editor.select("file");
  await expect(editor.summary).toContainText("Stale");
});

test("a run on the sample writes no file, and one with the full data does", async ({ editor, project }) => {
  await editor.open(sales, { "sources/orders.yaml": "sample: {first: 2}\n" });
  await editor.expectRows("customer,total", "10,30");
  await expect(editor.results.getByRole("status")).toContainText("from a development sample");
  await editor.button("Run on the sample").click();
  await expect(editor.log).toContainText([/Finished.*on the sample/]);
  expect(project.read("out/totals.csv")).toBeUndefined();
  await editor.menu("Other ways to run", "Run with the full data");
  await expect(editor.log.nth(1)).toContainText("Finished");
  expect(project.read("out/totals.csv")).toBe("customer,total\n10,42\n30,8\n");
});

test("a long run shows its progress, lets previews work, and is cancelled", async ({ editor, page, project }) => {
  await editor.open(slow);
  await editor.run.click();
  await expect(page.getByRole("banner")).toContainText(/Running….*\d s/);
  await expect(editor.node("slow").getByRole("img", { name: "Running" })).toBeVisible();
  await expect(editor.log.getByRole("listitem").first()).toBeVisible();
  await editor.tab("Data").click();
  await editor.select("paid");
  await editor.type("Where", "id = 1");
  await editor.expectRows(...paidRows.slice(0, 2));
  await editor.tab("Log").click();
  await editor.button("Runs from this editor").click();
  await editor.button("Cancel").click();
  await expect(editor.log).toContainText("Aborted");
  await expect(editor.run).toBeEnabled();
  expect(project.read("out/never.csv")).toBeUndefined();
});

test("a crash of the engine is reported as one, and the editor goes on", async ({ editor, project }) => {
  await editor.open(slow);
  await editor.run.click();
  await expect(editor.node("slow").getByRole("img", { name: "Running" })).toBeVisible();
  expect(project.workers()).toHaveLength(1);
  process.kill(project.workers()[0], "SIGKILL");
  await expect(editor.log).toContainText("The engine crashed");
  await editor.select("paid");
  await editor.button("Run up to this node").first().click();
  await expect(editor.log.nth(1)).toContainText("Finished");
});
