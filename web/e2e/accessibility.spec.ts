import { expect, test } from "./fixture";
import { scan } from "./scan";
import { sales, shop, template, totalRows } from "./shop";

test("the sign-in page and the project's pages are accessible", async ({ editor, page, project }) => {
  const link = await project.serve();
  await page.goto(`${link.origin}/?token=wrong`);
  await expect(page.getByRole("alert")).toContainText("not this server's token");
  await scan(page, "sign-in");
  await page.getByLabel("Token").fill(link.searchParams.get("token"));
  await editor.button("Sign in").click();
  await expect(page.getByText("Drop a file anywhere to begin")).toBeVisible();
  await scan(page, "empty project");

  await editor.drop("zips.csv", "zip,city\n0150, Oslo\n,\n");
  await expect(editor.dialog.getByRole("table")).toBeVisible();
  await scan(page, "upload");
  await editor.answer("See rows and options");
  await expect(page.getByRole("region", { name: "Rows" })).toBeVisible();
  await scan(page, "source");

  project.write({ ...shop, "pipes/sales.yaml": sales });
  project.command("run", "sales");
  project.write({ "pipes/broken.yaml": "nodes:\n  - a: {sql: SELECT * FROM absent}\n" });
  await page.getByRole("link", { name: "shop" }).click();
  await expect(page.getByRole("region", { name: "Problems" })).toBeVisible();
  await scan(page, "home");
  await page.getByRole("link", { name: "Run 1" }).click();
  await expect(page.getByRole("region", { name: "Nodes" })).toBeVisible();
  await scan(page, "run");
  await page.goto(`${link.origin}/files/penstock.yaml`);
  await expect(page.getByRole("textbox")).toContainText("name: shop");
  await scan(page, "file");
});

test("the editor's tabs are accessible", async ({ editor, page, project }) => {
  await editor.open(sales.replace("# not refunds", "\n      tests: [{unique: id}]"));
  await editor.expectRows(...totalRows);
  await scan(page, "data");
  await editor.select("paid");
  await editor.run.click();
  await expect(editor.log).toContainText("Finished");
  await scan(page, "log");
  for (const [tab, node, text] of [
    ["History", "orders", "Run 1"],
    ["SQL", "file", "CREATE"],
    ["YAML", "totals", "nodes:"],
  ]) {
    await editor.select(node);
    await editor.tab(tab).click();
    await expect(editor.results).toContainText(text);
    await scan(page, tab);
  }
  await editor.type("SQL", "SELECT amont FROM paid;");
  await editor.tab("Problems 1").click();
  await scan(page, "problems");
  await editor.tab("Preview").click();
  project.write({ "pipes/sales.yaml": sales });
  await expect(editor.button("Keep mine")).toBeVisible();
  await scan(page, "conflict, and rows from before");
});

test("a result's tabs, its sample and their dialogs are accessible", async ({ editor, panel, page }) => {
  const tests = "tests: [{unique: id}, {name: few, fail_when: amount < 10, severity: warning}, {name: none, fail_when: id = 1}]";
  await editor.open(`nodes:\n  - paid: {from: orders, filter: status = 'paid', ${tests}}\n  - big: {use: big}\n`, {
    "templates/big.yaml": template,
    "views.json": '{"outputs": {"sales.paid": {"Large": {"filter": "amount > 10", "sort": [{"column": "id"}]}}}}',
  });
  await editor.select("paid");
  await panel.run("Failed", "Tests");
  await expect(editor.results).toContainText(/Failed in run 1.*Failing since/);
  await scan(page, "tests, under a failure");
  await editor.tab("Columns").click();
  await panel.button("Compute statistics").click();
  await expect(editor.results).toContainText("Statistics of all");
  await panel.button("Describe id").click();
  await scan(page, "columns");
  await panel.button("Open the log").click();
  await editor.results.getByText("Executed SQL").click();
  await expect(editor.results.getByRole("heading", { name: "Values" })).toBeVisible();
  await scan(page, "a node's log");

  await editor.tab("Data").click();
  await panel.button("Large").click();
  await expect(panel.counts).toContainText("2 of 3 rows");
  await panel.cell("30").dblclick();
  await expect(editor.dialog).toContainText("Row 1");
  await scan(page, "value");
  await editor.answer("Close");
  await panel.button("Download rows").click();
  await scan(page, "downloads, chips and a selected cell");
  await page.keyboard.press("Escape");
  await editor.select("big");
  await panel.filter("amount > 10");
  await editor.button("Add a sort column").click();
  await panel.popover.getByLabel("Rows").selectOption("random");
  await scan(page, "sample");
  await panel.finish("Create a test…");
  await expect(editor.dialog).toContainText("Severity");
  await scan(page, "new test");
});

test("the editor's dialogs, menus and lists are accessible", async ({ editor, page }) => {
  await editor.open(sales, { "templates/big.yaml": template });
  await editor.select("paid");
  const openers = {
    palette: [() => page.keyboard.press("ControlOrMeta+k"), "dialog"],
    rename: [() => editor.button("Rename").click(), "dialog"],
    import: [() => editor.menu("More actions", "Import YAML"), "dialog"],
    question: [() => editor.menu("More actions", "Delete pipe"), "dialog"],
    menu: [() => editor.button("All actions on this node").click(), "menu"],
    completions: [() => editor.field("Where").press("Control+Space"), "listbox"],
    picker: [() => editor.add("Lookup").then(() => editor.field("With").click()), "listbox"],
  };
  for (const [name, [open, role]] of Object.entries(openers)) {
    await open();
    await expect(page.getByRole(role)).toBeVisible();
    await scan(page, name);
    await page.keyboard.press("Escape");
    await expect(page.getByRole(role)).toBeHidden();
  }
});
