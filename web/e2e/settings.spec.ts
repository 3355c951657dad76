import { expect, test } from "./fixture";
import { paidRows, sales } from "./shop";

test("a node is added and filled by keyboard alone, and undo takes back one field", async ({ editor, page }) => {
  await editor.open("nodes:\n  - one: {sql: SELECT 1 AS n}\n");
  await page.keyboard.press("a");
  await page.keyboard.type("comp\n");
  await expect(editor.field("Columns 1, name")).toBeFocused();
  await expect(editor.field("Columns 1, value")).toBeVisible();
  await page.keyboard.type("a");
  await editor.save();
  await editor.checked();
  await expect(editor.verdict).toHaveText("Set up compute");
  await page.keyboard.press("Tab");
  await page.keyboard.type("2");
  await editor.expectRows("n,a", "1,2");
  await editor.button("Add to Columns").press("Enter");
  await page.keyboard.type("ab");
  await page.keyboard.press("Tab");
  await page.keyboard.type("3");
  await editor.expectRows("n,a,ab", "1,2,3");
  await page.keyboard.press("ControlOrMeta+z");
  await editor.expectRows("n,a", "1,2");
});

test("each kind of test is added by clicks, and a run applies it", async ({ editor, project }) => {
  await editor.open(sales);
  await editor.select("paid");
  await editor.fill(`click Add to Tests | pick Tests 1, Not null = id
    click Add to Tests | choose Tests 2, which setting = Accepted values | pick Tests 2, Accepted values, Column = status
    enter Tests 2, Accepted values, Values = paid
    click Add to Tests | choose Tests 3, which setting = References | pick Tests 3, References, Column = customer
    pick Tests 3, References, To = customers
    click Add to Tests | choose Tests 4, which setting = Fail when | type Tests 4, Fail when = amount > 20
    choose Tests 4, more settings = Severity | choose Tests 4, Severity = warning
    click Add to Tests | choose Tests 5, which setting = References | pick Tests 5, References, To = orders`);
  await expect(editor.verdict).toHaveText("1 problem");
  await editor.fill(`choose Tests 5, which setting = Not null | pick Tests 5, Not null = customer
    choose Tests 5, which setting = Unique`);
  await editor.run.click();
  await expect(editor.log).toContainText("Failed");
  await expect(editor.log).toContainText(/unique.*customer/);
  await expect(editor.node("paid").getByRole("img", { name: "Its last run failed" })).toBeVisible();
  expect(project.read("out/totals.csv")).toBeUndefined();

  await editor.fill("click Remove Tests 5");
  await editor.run.click();
  await expect(editor.log.nth(1)).toContainText("Finished");
  await expect(editor.log.nth(1)).toContainText("warning");
  await expect(editor.summary).toContainText(/Up to date\s+1 warning\s+3 passed/);
});

test("a param is declared by clicks, and its value reaches previews and runs", async ({ editor, project }) => {
  await editor.open(sales);
  await editor.fill(`click Add to Params | type Params 1, Name = constructor | type Params 1, Default = 10
    choose Params 1, more settings = Type | choose Params 1, Type = int`);
  await expect(editor.summary.getByLabel("constructor")).toHaveValue("");
  await editor.select("paid");
  await editor.type("Where", "amount > {{ constructor }}");
  await editor.expectRows(...paidRows.slice(0, 3));
  await editor.deselect();
  await editor.summary.getByLabel("constructor").fill("20");
  await editor.expectRows("customer,total", "10,30");
  await editor.run.click();
  await expect(editor.log).toContainText("Finished");
  expect(project.read("out/totals.csv")).toBe("customer,total\n10,30\n");
});

test("the environment switch changes values, and starts no run", async ({ editor, page, project }) => {
  const settings = `name: shop
variables: {floor: {type: int, default: 10}}
environments: {dev: {}, prod: {variables: {floor: 20}}}
`;
  await editor.open(sales.replace("status = 'paid'", "amount > {{ var.floor }}"), { "penstock.yaml": settings });
  await editor.select("paid");
  await editor.expectRows(...paidRows.slice(0, 3));
  await page.getByLabel("Environment").selectOption("prod");
  await editor.expectRows(...paidRows.slice(0, 2));
  await expect(editor.summary).toContainText(/Values in prod\s*var.floor\s*20/);
  await editor.summary.getByText("Compiled SQL in prod").click();
  await expect(editor.field("Compiled SQL")).toContainText("20");
  await editor.tab("Log").click();
  await editor.button("Runs from this editor").click();
  await expect(editor.button("Run the pipe")).toBeVisible();
  await editor.tab("History").click();
  await expect(editor.results).toContainText("Nothing has run in prod yet.");
  expect(project.read("out/totals.csv")).toBeUndefined();
});

test("a source's options change how it is read", async ({ editor, page, project }) => {
  await editor.start({ "data/zips.csv": "zip\n150\n" });
  await page.getByRole("region", { name: "Sources" }).getByRole("link", { name: "zips" }).click();
  await editor.expectRows("zip", "150");
  await editor.type(page.getByLabel("sources/zips.yaml"), "columns: {zip: VARCHAR}\n");
  await editor.save();
  await expect(page.getByRole("region", { name: "How it is read" })).toContainText("varchar");
  await expect(page.getByRole("region", { name: "Rows" })).toContainText("varchar");

  await editor.drop("zips.csv", "zip\n0151\n");
  await expect(editor.dialog).toContainText("data/zips.csv exists already");
  expect(project.read("data/zips.csv")).toBe("zip\n150\n");
  await editor.answer("Replace");
  await editor.answer("Close");
  await editor.expectRows("zip", "0151");
});
