import { Editor } from "./editor";
import { expect, test } from "./fixture";
import { paidRows, sales, totalRows } from "./shop";

const file = "pipes/sales.yaml";
const where = (condition) => sales.replace("status = 'paid'", condition);

async function change(editor, condition) {
  await editor.select("paid");
  await editor.type("Where", condition);
}

test("Save, straight after a key, changes only the line concerned", async ({ editor, page, project }) => {
  const windows = (text) => text.replaceAll("\n", "\r\n");
  await editor.open(windows(sales));
  await change(editor, "amount");
  await page.keyboard.type(" > 10");
  await editor.save();
  expect(project.read(file)).toBe(windows(where("amount > 10")));
  await expect(editor.unsaved).toBeHidden();
});

test("unsaved work survives a reload, even before the server has answered", async ({ editor, page, project }) => {
  await editor.open(sales);
  await change(editor, "amount > 10");
  await editor.expectRows(...paidRows.slice(0, 3));
  await page.reload();
  await expect(editor.field("Where")).toHaveText("amount > 10");

  await page.route("**/api/draft", () => {}, { times: 1 });
  await Promise.all([page.waitForRequest("**/api/draft"), editor.type("Where", "amount > 20")]);
  await page.reload();
  await editor.expectRows(...paidRows.slice(0, 2));
  await expect(editor.unsaved).toBeVisible();

  await editor.menu("More actions", "Discard changes");
  await editor.answer("Discard");
  await editor.expectRows(...paidRows);
  await expect(editor.field("Where")).toHaveText("status = 'paid'");
  expect(project.read(file)).toBe(sales);
});

test("Save as asks before overwriting, and Delete before deleting", async ({ editor, page, project }) => {
  await editor.open(sales, { "pipes/other.yaml": "nodes: []\n" });
  await change(editor, "amount > 10");
  for (const [choice, text] of [
    ["Cancel", "nodes: []\n"],
    ["Overwrite", where("amount > 10")],
  ]) {
    await editor.menu("More actions", "Save as");
    await editor.answer("Save", "other");
    await expect(editor.dialog).toContainText("pipes/other.yaml exists already");
    await editor.answer(choice);
    await expect.poll(() => project.read("pipes/other.yaml")).toBe(text);
  }
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("other");
  await expect(editor.results).toContainText('both write "out/totals.csv"');
  expect(project.read(file)).toBe(sales);

  await editor.menu("More actions", "Delete pipe");
  await editor.answer("Delete");
  await expect(page.getByRole("region", { name: "Pipes" }).getByRole("link")).toHaveText([/^sales/]);
  expect(project.read("pipes/other.yaml")).toBeUndefined();
});

test("an outside edit of the pipe or its data appears at once", async ({ editor, project }) => {
  await editor.open(sales);
  await editor.expectRows(...totalRows);
  await change(editor, "amount > 10");
  await editor.save();
  project.write({ [file]: where("id = 2") });
  await expect(editor.field("Where")).toHaveText("id = 2");
  await editor.expectRows(paidRows[0], "2,20,open,5");
  project.write({ "data/orders.csv": `${paidRows[0]}\n2,20,lost,77\n` });
  await editor.expectRows(paidRows[0], "2,20,lost,77");
  await expect(editor.unsaved).toBeHidden();
});

test("an outside edit under unsaved work is never overwritten unasked", async ({ editor, page, project }) => {
  await editor.open(sales);
  await change(editor, "id = 1");
  project.write({ [file]: where("id = 2") });
  await expect(editor.button("Keep mine")).toBeVisible();
  await page.reload();
  await expect(editor.field("Where")).toHaveText("id = 1");
  for (const button of ["Save", "Run"]) {
    await editor.button(button).click();
    await expect(editor.dialog).toContainText("has changed on disk");
    await editor.answer("Cancel");
  }
  await editor.button("Load from disk").click();
  await expect(editor.field("Where")).toHaveText("id = 2");
  expect(project.read(file)).toBe(where("id = 2"));

  project.remove(file);
  await expect(page.getByText("has been deleted from the disk")).toBeVisible();
  await editor.button("Keep mine").click();
  await editor.save();
  expect(project.read(file)).toBe(where("id = 2"));
});

test("another tab's save is never overwritten unasked", async ({ editor, page, context, project }) => {
  await editor.open(sales);
  const other = new Editor(await context.newPage(), project);
  await other.page.goto(page.url());
  await change(other, "id = 2");
  await change(editor, "id = 1");
  await other.save();
  await editor.button("Save").click();
  await expect(editor.dialog).toContainText("has changed on disk");
  expect(project.read(file)).toBe(where("id = 2"));
  await editor.answer("Overwrite");
  await expect(other.field("Where")).toHaveText("id = 1");
});

test("the page tells of a server that has gone, and keeps what is typed", async ({ editor, page, project }) => {
  await editor.open(sales);
  await editor.select("paid");
  await project.stop();
  await expect(page.getByRole("main")).toContainText("The server does not answer");
  await editor.type("Where", "id = 1");
  await editor.select("totals");
  await editor.select("paid");
  await expect(editor.field("Where")).toHaveText("id = 1");
  await expect(editor.unsaved).toBeVisible();
});
