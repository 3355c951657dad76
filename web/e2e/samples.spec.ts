import { expect, test } from "./fixture";
import { paidRows, sales, staged, template, totalRows } from "./shop";

test("a sample is counted, shown as chips, remembered, and reported when it no longer fits", async ({ editor, panel, page }) => {
  await editor.open("nodes:\n  - all: {sql: SELECT * FROM orders}\n", { "penstock.yaml": staged });
  await editor.select("all");
  await panel.filter("amont > 1", /amont/);
  await expect(editor.button("Apply")).toBeDisabled();
  await panel.filter("id IN (SELECT 1)", /query/);
  const condition = "amount > {{ var.floor }} - 3";
  await panel.filter(condition, "3 matching rows");
  for (const [place, column, direction] of [
    [1, "customer", "descending"],
    [2, "amount", "ascending"],
  ]) {
    await editor.button("Add a sort column").click();
    await panel.popover.getByLabel(`Sort column ${place}`, { exact: true }).selectOption(column);
    await panel.popover.getByLabel(`Sort direction ${place}`).selectOption(direction);
  }
  await panel.popover.getByLabel("Rows").selectOption("first");
  await panel.popover.getByLabel("How many").fill("2");
  const sql = await panel.copied(() => editor.button("Copy SQL").click());
  expect(sql).toMatch(/FROM "?all"?\s+WHERE .*\{\{ var.floor \}\}.*ORDER BY .*customer.* DESC.*amount.*LIMIT 2/s);
  await panel.finish();
  await panel.expectTop("4,4,30,paid,8", "3,3,10,paid,12");
  await expect(panel.counts).toHaveText("2 of 4 rows · 4 columns");

  await page.reload();
  await panel.expectTop("4,4,30,paid,8", "3,3,10,paid,12");
  await panel.chip("First 2").click();
  await panel.chip("customer descending").click();
  await editor.expectRows(paidRows[0], ...paidRows.slice(1).reverse());
  await page.getByRole("combobox", { name: "Environment" }).selectOption("prod");
  await editor.expectRows(...paidRows.slice(0, 2));
  await editor.rename("every");
  await editor.expectTab("Preview");
  await expect(panel.counts).toHaveText("1 of 4 rows · 4 columns");

  await editor.type("SQL", "SELECT id, amount AS price FROM orders");
  await expect(editor.results).toContainText(/The sample does not apply: .*amount/);
  await expect(panel.chip(condition)).toBeVisible();
  await panel.button("Reset").click();
  await editor.expectRows("id,price", "1,30", "2,5", "3,12", "4,8");
  await expect(panel.chip(condition)).toBeHidden();
});

test("a filter becomes a node, or a test on any kind of node", async ({ editor, panel, project }) => {
  const uses = ["shared", "alone", "loose"].map((name) => `  - ${name}: {from: paid, use: {template: big}}\n`);
  await editor.open(sales + uses.join(""), { "templates/big.yaml": template });
  const create = async (node, condition, place) => {
    await editor.select(node);
    await editor
      .tab(/Data|Preview/)
      .first()
      .click();
    await panel.filter(condition, "1 matching row");
    await panel.finish("Create a test…");
    await editor.dialog.getByLabel("Severity").selectOption("warning");
    if (place) await editor.dialog.getByLabel(place).check();
    await editor.answer("Create", `on_${node}`);
    await expect(panel.line("Tests", `on_${node}`)).toContainText("warning");
  };
  await create("totals", "total > 40");
  await create("paid", "amount = 8");
  await create("loose", "id = 1", "Detach");
  await create("alone", "id = 3", "On this use alone");
  await create("shared", "id = 4", "In the template");
  await panel.run("Finished", "Tests");
  await editor.checked();
  await expect(panel.line("Tests", "on_shared")).toContainText(/Warning.*1 row/);
  const saved = project.read("pipes/sales.yaml");
  expect(saved).toMatch(/-- @test on_totals: warning\s+SELECT \* FROM \{\{ output \}\} WHERE total > 40;/);
  for (const condition of ["amount = 8", "id = 1", "id = 3"]) expect(saved).toContain(`fail_when: ${condition}`);
  expect(saved.match(/template: big/g)).toHaveLength(2);
  expect(project.read("templates/big.yaml").match(/fail_when: id = \d/g)).toEqual(["fail_when: id = 4"]);
  await editor.select("alone");
  await expect(editor.results).toContainText("2 warnings");

  await editor.select("totals");
  await editor.tab("Data").click();
  await panel.filter("total < 10");
  await panel.finish("Add as a Filter node");
  await editor.expectSelected("filter");
  await expect(editor.edge("totals", "filter")).toBeAttached();
  await editor.expectRows(totalRows[0], "30,8");
});

test("views and descriptions follow a node's name, in the same save", async ({ editor, panel, page, project }) => {
  await editor.open(sales, { "documentation.json": '{"outputs": {"sales.paid": {"description": "Settled"}}}' });
  const outputs = (file) => JSON.parse(project.read(file) ?? "{}").outputs ?? {};
  const expectKeptUnder = async (...names) => {
    await editor.save();
    for (const file of ["views.json", "documentation.json"]) expect(Object.keys(outputs(file))).toEqual(names);
  };
  const saveView = async (name, condition) => {
    await panel.filter(condition);
    await panel.finish("Save as view…");
    await editor.answer("Save", name);
  };
  await editor.select("paid");
  for (const [name, condition] of Object.entries({ Small: "amount < 10", Large: "amount > 10" })) {
    await saveView(name, condition);
    await expect(panel.button(name)).toHaveAttribute("aria-pressed", "true");
  }
  await panel.button("Small").click();
  await editor.expectRows(paidRows[0], "4,30,paid,8");
  await panel.button("Delete the view Small").click();
  await editor.answer("Delete");
  await expect(panel.button("Small")).toBeHidden();
  expect(outputs("views.json")).toEqual({ "sales.paid": { Large: { filter: "amount > 10" } } });

  await editor.rename("settled");
  await editor.expectTab("Preview");
  await panel.button("Large").click();
  await editor.expectRows(...paidRows.slice(0, 3));
  await expectKeptUnder("sales.settled");
  await editor.checked();
  await expect(panel.button("Large")).toBeVisible();
  await editor.tab("Columns").click();
  await expect(editor.results).toContainText("Settled");
  await editor.tab("Data").click();
  await editor.button("Undo").click();
  await editor.expectSelected("paid");
  await expectKeptUnder("sales.paid");

  await editor.rename("done");
  await editor.expectTab("Preview");
  await saveView("First", "id = 1");
  await editor.answer("Save both");
  await expect(panel.button("First")).toBeVisible();
  expect(Object.keys(outputs("views.json")["sales.done"]).sort()).toEqual(["First", "Large"]);

  // The node that takes a deleted one's name inherits nothing.
  await editor.node("done").click();
  await page.keyboard.press("Delete");
  await expect(editor.node("done")).toBeHidden();
  await editor.select("totals");
  await editor.rename("done");
  await expectKeptUnder();
  await expect(panel.chip("id = 1")).toBeHidden();
});
