import { expect, test } from "./fixture";
import { component, endless, orders, paidRows, sales, shop, staged, totalRows } from "./shop";

test("a result is a preview, then valid, also after a restart, then stale", async ({ editor, panel, page, project }) => {
  project.write({ ...shop, "pipes/sales.yaml": sales });
  const commit = project.commit();
  await editor.open(sales);
  await editor.select("paid");
  await editor.expectRows(...paidRows);
  await expect(panel.badge).toHaveText("Preview");
  await expect(editor.results).toContainText("No run has given a result yet");

  await test.step("a run makes it valid", async () => {
    await panel.button("Run").click();
    const facts = new RegExp(`^paid.*Valid.*run 1 · .*\\d:\\d\\d.* · [\\d.]+ m?s · ${commit}.*3 rows · 4 columns`);
    await expect(panel.header).toHaveText(facts);
    await editor.restart();
    await expect(panel.header).toHaveText(facts);
    await editor.expectRows(...paidRows);
  });

  await test.step("its place, its description and its views do not matter", async () => {
    await editor.node("paid").press("ArrowDown");
    await expect(editor.unsaved).toBeVisible();
    await editor.save();
    project.write({
      "pipes/sales.yaml": sales.replace("from: orders", "description: Settled\n      from: orders"),
      "documentation.json": '{"outputs": {"sales.paid": {"columns": {"id": "The key"}}}}',
      "views.json": '{"outputs": {"sales.paid": {"Large": {"filter": "amount > 10"}}}}',
    });
    await expect(panel.button("Large")).toBeVisible();
    await page.reload();
    await expect(panel.header).toContainText(/Valid.*run 1/);
  });

  await test.step("an edit has its own tab, until it is saved", async () => {
    await editor.type("Where", "id = 1");
    await editor.expectTab("Preview");
    await editor.expectRows(...paidRows.slice(0, 2));
    await expect(panel.badge).toHaveText("Preview");
    await editor.tab("Data").click();
    await editor.expectRows(...paidRows);
    await expect(panel.badge).toHaveText("Valid");
    await editor.save();
    await expect(editor.tab("Preview")).toBeHidden();
    await editor.expectRows(...paidRows.slice(0, 2));
    await expect(editor.results).toContainText("Stale: ");
    await panel.button("Show the stale result").click();
    await expect(panel.header).toContainText(/Stale.*run 1.*3 rows/);
    await editor.expectRows(...paidRows);
    await panel.button("Run").click();
    await expect(panel.header).toContainText(/Valid.*run 2.*1 row /);
  });

  await test.step("a changed source is named", async () => {
    project.write({ "data/orders.csv": orders.replace("paid,30", "paid,31") });
    await expect(editor.results).toContainText(/Stale: .*orders/);
    await editor.expectRows(paidRows[0], "1,10,paid,31");
    await panel.button("Show the stale result").click();
    await editor.expectRows(paidRows[0], "1,10,paid,30");
    await panel.button("Show the preview").click();
    await expect(panel.badge).toHaveText("Preview");
  });

  await test.step("the saved files' rows follow the source too", async () => {
    await editor.type("Where", "id = 3");
    await editor.expectTab("Preview");
    await editor.tab("Data").click();
    await editor.expectRows(paidRows[0], "1,10,paid,31");
    project.write({ "data/orders.csv": orders.replace("paid,30", "paid,320") });
    await editor.expectRows(paidRows[0], "1,10,paid,320");
  });
});

const chain = `nodes:
  - coded:
      sql: SELECT id, status::INT AS code FROM orders
  - near: {filter: code > 0}
  - far: {select: [id]}
  - packed: {from: orders, use: {template: pack}}
  - both: {sql: SELECT * FROM far UNION ALL FROM packed ORDER BY id}
`;

test("a failure stands above its node and those it blocks, until a good run", async ({ editor, panel, project }) => {
  const good = { "data/orders.csv": "id,status\n1,7\n" };
  await editor.open(chain, { "templates/pack.yaml": component, ...good });
  await editor.select("coded");
  await editor.expectRows("id,code", "1,7");
  await panel.run();
  project.write({ "data/orders.csv": "id,status\n1,seven\n" });
  await panel.run("Failed");
  await expect(editor.results).toContainText(/Failed in run 2.*seven/);
  await panel.button("Show the stale result").click();
  await expect(panel.header).toContainText(/Stale.*run 1/);
  await editor.expectRows("id,code", "1,7");
  await editor.results.getByRole("button", { name: /^pipes\/sales.yaml:\d/ }).click();
  await editor.expectTab("YAML");

  await editor.select("packed");
  await editor.tab("Tests").click();
  await expect(editor.results).toContainText(/in run 2.*packed\.typed.*seven/);
  await expect(editor.results.getByRole("link", { name: /^templates\/pack.yaml:\d/ })).toBeVisible();

  await editor.select("far");
  await expect(editor.results).toContainText(/Blocked in run 2, since coded failed.*seven/);
  await editor.tab("Data").click();
  await expect(editor.results).toContainText("sales.coded is stale: its last run failed. ");
  await expect(editor.results).toContainText("The rows below are those of coded");
  await panel.button("Open the log").click();
  await editor.expectSelected("coded");
  await panel.button("Errors 1").click();
  await expect(editor.results.getByRole("listitem")).toContainText(["seven"]);

  project.write({ "data/orders.csv": "id,status\n2,8\n" });
  await panel.run();
  await expect(panel.header).toContainText(/Valid.*run 3/);
  await editor.select("far");
  await editor.expectRows("id", "2");
  await expect(editor.results).not.toContainText(/Failed|Blocked/);
});

test("a cancelled run leaves earlier results valid, and no fact outstays its rows", async ({ editor, panel }) => {
  await editor.open(`nodes:
  - paid: {sql: SELECT * FROM orders}
  - slow: {sql: "SELECT count(*) AS n FROM paid, range(1000000000000) WHERE hash(range + id) = 1"}
  - file: {export: out/never.csv}
output: paid
`);
  await panel.button("Run").click();
  await expect(panel.badge).toHaveText("Valid");
  await editor.run.click();
  await expect(editor.node("slow").getByRole("img", { name: "Running" })).toBeVisible();
  await editor.button("Cancel").click();
  await expect(editor.log.last()).toContainText("Aborted");
  await editor.tab("Data").click();
  await expect(panel.header).toContainText(/Valid.*run 1/);

  await editor.select("slow");
  await expect(editor.results).toContainText(/Not finished in run 2.*, which was cancelled\./);
  await expect(panel.badge).toBeHidden();
  await expect(panel.button("Download rows")).toBeDisabled();
  await expect(panel.button("Sample")).toBeDisabled();
  await editor.button("Cancel preview").click();
  await expect(editor.results).toContainText("The rows below are those of paid");

  await editor.select("paid");
  await expect(panel.badge).toHaveText("Valid");
  await editor.type("SQL", endless);
  await expect(editor.button("Cancel preview")).toBeVisible();
  await expect(panel.badge).toBeHidden();
});

test("each environment has its own results", async ({ editor, panel, page, project }) => {
  await editor.open("nodes:\n  - large: {from: orders, filter: 'amount > {{ var.floor }}'}\n", { "penstock.yaml": staged });
  const choose = (name) => page.getByRole("combobox", { name: "Environment" }).selectOption(name);
  await editor.expectRows(...paidRows.slice(0, 3));
  await panel.run();
  await expect(panel.header).toContainText(/Valid.*run 1.*2 rows/);
  await choose("prod");
  await expect(panel.header).toContainText(/Preview1 row /);
  await expect(editor.results).toContainText("No run has given a result yet");
  await choose("dev");
  await expect(panel.header).toContainText(/Valid.*run 1.*2 rows/);

  project.write({ "data/orders.csv": `${orders}5,10,paid,99\n` });
  await panel.button("Show the stale result").click();
  await expect(panel.badge).toHaveText("Stale");
  await choose("prod");
  await editor.expectRows(...paidRows.slice(0, 2), "5,10,paid,99");
  await expect(panel.badge).toHaveText("Preview");
  await editor.tab("Log").click();
  await panel.button("This node").click();
  await expect(editor.results).toContainText("large has not run in this environment");
});

test("rows from a development sample say so, until a full run", async ({ editor, panel }) => {
  await editor.open(sales, { "sources/orders.yaml": "sample: {first: 2}\n" });
  await editor.select("totals");
  await editor.expectRows("customer,total", "10,30");
  await panel.run();
  await expect(panel.header).toContainText(/Valid.*run 1.*from a development sample/);
  await editor.menu("Other ways to run", "Run with the full data");
  await expect(editor.log.nth(1)).toContainText("Finished");
  await editor.tab("Data").click();
  await editor.expectRows(...totalRows);
  await expect(panel.header).toContainText(/Valid.*run 2.*2 rows · 2 columns$/);
});
