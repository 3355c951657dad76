import { Editor } from "./editor";
import { expect, test } from "./fixture";
import { paidRows, sales, template, totalRows } from "./shop";

const file = "pipes/sales.yaml";
const component = `params: [{name: least, type: int}]
nodes:
  - big: {from: orders, use: {template: slim, params: {floor: "{{ least }}"}}}
`;

test("a key that passes through another's name deletes no entry", async ({ editor, page, project }) => {
  const pipe = (name) =>
    `nodes:\n  - sums:\n      from: orders\n      compute:\n        columns:\n          ${name}: id * 2 # first\n          net: id * 3 # second\n`;
  await editor.open(pipe("nets"));
  await editor.select("sums");
  await editor.field("Columns 1, name").press("End");
  await page.keyboard.press("Backspace");
  await expect(editor.inspector.getByRole("alert")).toContainText("Another row has this name");
  await page.keyboard.type("2");
  await editor.save();
  expect(project.read(file)).toBe(pipe("net2"));
});

test("a template's draft is saved only with a pipe that uses it", async ({ editor, page, project }) => {
  await editor.open(sales, {
    "templates/slim.yaml": template,
    "pipes/other.yaml": "nodes:\n  - big: {from: orders, use: slim}\n",
  });
  await page.goto(new URL("/pipes/other/big?node=large", page.url()).href);
  await editor.type("Where", "false");
  await expect(editor.unsaved).toBeVisible();
  await page.getByRole("link", { name: /Penstock/ }).click();
  await expect(page.getByText("templates/slim.yaml has unsaved changes")).toBeVisible();

  await page.getByRole("region", { name: "Pipes" }).getByRole("link", { name: "sales" }).click();
  await editor.checked();
  await expect(editor.unsaved).toBeHidden();
  await editor.run.click();
  await expect(editor.log).toContainText("Finished");
  expect(project.read("templates/slim.yaml")).toBe(template);
});

test("a tab takes up another's draft only once that tab is closed", async ({ editor, page, context, project }) => {
  await editor.open(sales);
  await editor.select("paid");
  await editor.type("Where", "amount > 20");
  await editor.expectRows(...paidRows.slice(0, 2));
  const second = new Editor(await context.newPage(), project);
  await second.page.goto(page.url());
  await second.expectRows(...paidRows);

  await page.close();
  await expect.poll(() => second.page.evaluate(async () => (await navigator.locks.query()).held.length)).toBe(1);
  await second.page.reload();
  await second.expectRows(...paidRows.slice(0, 2));
});

test("a param is asked for before a run, and holds inside a component", async ({ editor, page }) => {
  await editor.open(component, { "templates/slim.yaml": template });
  await editor.run.click();
  await expect(page.getByText("Give the param least a value")).toBeVisible();
  await editor.field("least").fill("20");
  await editor.expectRows("id,amount", "1,30");
  await editor.node("big").dblclick();
  await expect(editor.field("least")).toHaveValue("20");
  await editor.select("large");
  await editor.expectRows(...paidRows.slice(0, 2));
});

test("a form that has not caught up with the disk takes nothing back", async ({ editor, page, project }) => {
  await editor.open(sales);
  await editor.select("paid");
  await editor.tab("YAML").click();
  const held = [];
  await page.route("**/api/draft", (route) => held.push(route));
  const outside = sales.replace("'paid'", "'open'");
  project.write({ [file]: outside });
  await expect(editor.yaml).toContainText("'open'");
  await editor.field("Description").press("x");
  await page.unrouteAll();
  await Promise.allSettled(held.map((route) => route.continue()));
  await expect(editor.field("Where")).toHaveText("status = 'open'");
  await expect(editor.yaml).toContainText("'open'");
});

test("the copy of a shared pipe is not shared", async ({ editor, project }) => {
  await editor.open(`${sales}share: sold\n`);
  await editor.menu("More actions", "Save as");
  await editor.answer("Save", "copy");
  await expect(editor.page).toHaveURL(/copy/);
  expect(project.read("pipes/copy.yaml")).toBe(sales);
});

test("a failure on the data stays until its node changes", async ({ editor }) => {
  await editor.open(`${sales}  - wrong:\n      sql: SELECT status::INTEGER AS n FROM paid\n`);
  await expect(editor.verdict).toContainText("1 problem");
  await editor.select("totals");
  await editor.type("Description", "Sums");
  await expect(editor.unsaved).toBeVisible();
  await editor.checked();
  await editor.tab("Data").click();
  await editor.expectRows(...totalRows);
  await expect(editor.verdict).toContainText("1 problem");
  await editor.select("wrong");
  await editor.type("SQL", "SELECT id FROM paid");
  await expect(editor.verdict).toContainText("No problems");
});
