import { expect, test } from "./fixture";
import { paidRows, sales, totalRows } from "./shop";

test("the SQL editor completes inputs, columns and functions", async ({ editor, page }) => {
  await editor.open(sales);
  await editor.select("totals");
  const complete = async (typed, option) => {
    await page.keyboard.type(typed);
    await page.getByRole("listbox", { name: "Completions" }).getByRole("option", { name: option }).click();
  };
  await editor.type("SQL", "SELECT  FROM");
  await complete(" pa", /^paid$/);
  await editor.checked();
  await page.keyboard.press("Home");
  for (const _ of "SELECT ") await page.keyboard.press("ArrowRight");
  await complete("uppe", /^upper/);
  await complete("(stat", /^status/);
  await page.keyboard.type(") AS s, paid");
  await complete(".am", /^amount/);
  await editor.expectRows("s,amount", "PAID,30", "PAID,12", "PAID,8");
});

test("an error is underlined on its span, in the form and in the YAML", async ({ editor, page }) => {
  await editor.open(sales);
  await editor.select("totals");
  await editor.type("SQL", "SELECT 'é😀' AS a,\n  {{ 1 + 1 }} * amont AS b\nFROM paid");
  await expect(editor.field("SQL").locator(".cm-lintRange-error")).toHaveText("amont");
  await editor.results.getByRole("button", { name: /^pipes\/sales.yaml:/ }).click();
  await expect(editor.yaml.locator(".cm-lintRange-error")).toHaveText("amont");
  await editor.select("paid");
  await editor.type("Where", "'😀' <> staus");
  await expect(page.locator(".cm-lintRange-error")).toHaveText(["staus", "staus"]);
});

test("the tabs are left alone once the user has chosen one", async ({ editor }) => {
  await editor.open(sales);
  await editor.select("paid");
  const write = async (condition, verdict) => {
    await editor.type("Where", condition);
    await expect(editor.verdict).toHaveText(verdict);
  };
  await write("nothing", "1 problem");
  await editor.expectTab("Problems");
  await editor.tab("SQL").click();
  await write("true", "No problems");
  await write("nothing", "1 problem");
  await editor.expectTab("SQL");
  await editor.tab("Problems").click();
  await write("true", "No problems");
  await editor.expectTab("Problems");

  await editor.tab("Data").click();
  await write("nothing", "1 problem");
  await editor.tab("Problems").click();
  await write("true", "No problems");
  await editor.expectTab("Problems");

  // Only computing the rows shows this one.
  await editor.tab("Data").click();
  await write("status::INT > 0", "1 problem");
  await editor.expectTab("Problems");
  await write("status = 'paid'", "No problems");
  await editor.expectRows(...paidRows);
});

test("the SQL tab jumps to a node, and copies the whole plan", async ({ editor, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const steps = Array.from({ length: 12 }, (_, i) => `  - step${i}: {filter: total > -${i}}\n`).join("");
  await editor.open(sales + steps);
  await editor.tab("SQL").click();
  const plan = page.getByLabel("The plan as SQL");
  await expect(plan).toContainText("CREATE");
  await expect(plan.getByText(/CREATE.*step10"/)).not.toBeInViewport();
  await page.getByLabel("Go to a node's SQL").selectOption("step10");
  await expect(plan.getByText(/CREATE.*step10"/)).toBeInViewport();
  await editor.expectSelected("step10");
  await editor.button("Copy all").click();
  await expect(page.getByText("Copied")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/orders\.csv.*status = 'paid'.*total > -11/s);
});

test("the YAML tab edits both ways, and the canvas outlasts broken YAML", async ({ editor, page }) => {
  await editor.open(sales);
  await editor.select("paid");
  await editor.tab("YAML").click();
  await editor.type("Where", "amount > 9");
  await expect(editor.yaml).toContainText("filter: amount > 9 # not refunds");
  await editor.type(editor.yaml, sales.replace("'paid'", "'open'"));
  await expect(editor.field("Where")).toHaveText("status = 'open'");

  await editor.type(editor.yaml, `${sales}  - [oops: {`);
  await expect(editor.canvas).toContainText("The canvas waits until the YAML can be read.");
  await expect(editor.verdict).toHaveText("1 problem");
  await expect(editor.node("totals")).toBeVisible();
  await expect(editor.button("Add node")).toBeDisabled();
  await editor.type(editor.yaml, sales);
  await expect(editor.verdict).toHaveText("No problems");
  await expect(editor.unsaved).toBeHidden();
  await page.reload();
  await editor.expectTab("YAML");
  await editor.expectSelected("paid");
});

test("YAML is imported once it is checked, and exported as a script", async ({ editor, page }) => {
  await editor.open("nodes: []\n");
  await editor.menu("More actions", "Import YAML");
  const pasted = page.getByLabel("YAML to import");
  await editor.type(pasted, sales.replace("filter", "filtre"));
  await editor.answer("Import");
  await expect(editor.dialog.getByRole("alert")).toContainText(/Line 5: .*filtre/);
  await editor.type(pasted, sales);
  await editor.answer("Import");
  await editor.expectRows(...totalRows);
  await expect(editor.unsaved).toBeVisible();

  const script = await editor.download(() => editor.menu("More actions", "Export as a Python script"));
  expect(script.name).toBe("sales.py");
  expect(script.text).toContain("sum(amount) AS total");
});
