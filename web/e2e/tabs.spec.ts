import { expect, test } from "./fixture";
import { orders, sales } from "./shop";

test("Columns has descriptions, changes and statistics", async ({ editor, panel, page, project }) => {
  const slow = "SELECT range AS n FROM range(1000000000000) WHERE range < 500000 OR hash(range) = 1";
  await editor.open(`${sales}  - slow: {sql: "${slow}"}\noutput: totals\n`);
  await editor.select("paid");
  await editor.tab("Columns").click();
  const column = (name) => panel.line("Columns", name);
  await expect(column("status")).toHaveText(/^3statusvarchar/);

  await test.step("a description is saved, and inherited", async () => {
    await panel.describe("customer", "Who pays");
    await expect(panel.button("Describe customer")).toBeFocused();
    await panel.describe("paid", "Settled orders");
    await expect(panel.button("Describe paid")).toBeFocused();
    await panel.button("Describe amount").click();
    await page.keyboard.type("never mind");
    await page.keyboard.press("Escape");
    expect(JSON.parse(project.read("documentation.json")).outputs).toEqual({
      "sales.paid": { description: "Settled orders", columns: { customer: "Who pays" } },
    });
    await editor.select("totals");
    await expect(column("customer")).toContainText("Who pays from sales.paid.customer");
    await expect(editor.results).not.toContainText("Settled orders");
  });

  await test.step("statistics cover all rows, and stay with the result", async () => {
    await editor.select("paid");
    await column("amount").getByRole("button", { name: "amount", exact: true }).click();
    await expect(panel.cell("30").first()).toHaveAttribute("aria-selected", "true");
    await panel.button("Run").click();
    await expect(panel.badge).toHaveText("Valid");
    await panel.search.fill("12");
    await expect(panel.counts).toContainText("1 of 3 rows");
    await editor.tab("Columns").click();
    await panel.button("Compute statistics").click();
    await expect(column("amount")).toContainText(/0%.*3830/);
    await expect(column("amount").getByRole("img", { name: /^Histogram/ })).toBeVisible();
    await page.reload();
    await expect(editor.results).toContainText("Statistics of all 3 rows");
    await expect(column("status").getByRole("listitem")).toHaveText(["paid3"]);
  });

  await test.step("the next result has none, and is compared with the last", async () => {
    project.write({ "data/orders.csv": "customer,status,amount,note\n10,paid,1.5,late\n" });
    await expect(column("note")).toBeVisible();
    await page.keyboard.press("ControlOrMeta+Shift+Enter");
    await expect(editor.log.last()).toContainText(/Finished.*Run 2/);
    await editor.tab("Columns").click();
    await expect(panel.header).toContainText(/Valid.*run 2/);
    await expect(editor.results).toContainText(/added note; removed id; retyped amount from bigint to (double|decimal)/);
    await expect(panel.button("Compute statistics")).toBeVisible();
  });

  await test.step("a long scan is cancelled", async () => {
    await editor.select("slow");
    await expect(column("n")).toBeVisible();
    await panel.button("Compute statistics").click();
    await panel.button("Cancel").click();
    await expect(panel.button("Compute statistics")).toBeEnabled();
    await expect(editor.results).not.toContainText("Statistics of");
  });
});

const tested = `nodes:
  - checked:
      sql: |
        SELECT * FROM orders WHERE status <> {{ var.api_token }} AND amount > {{ var.floor }};
        -- @test small: warning
        SELECT id, amount FROM {{ output }} WHERE amount < 5;
        -- @message
        SELECT 'info' AS level, count(*) || ' orders kept' AS message FROM {{ output }};
      tests:
        - {name: one_each, unique: id}
`;
const secret = "correct-horse-battery";

test("Tests and Log tell of a node's runs", async ({ editor, panel, page, project }) => {
  await editor.open(tested, {
    "penstock.yaml": `name: shop\nvariables:\n  floor: {type: int, default: 0}\n  api_token: {default: ${secret}}\n`,
  });
  await editor.select("checked");
  await editor.tab("Tests").click();
  await expect(editor.results).toContainText("2 not run");
  await panel.button("Run").click();
  await expect(editor.results).toContainText("2 passed");
  project.write({ "data/orders.csv": `${orders}5,10,paid,1\n` });
  // A plain run might find the rows computed by a preview, and execute nothing.
  await editor.menu("Other ways to run", "Run again");
  await expect(editor.log.nth(1)).toContainText("Finished");
  await editor.tab("Tests").click();
  await expect(editor.results).toContainText(/1 warning\s*1 passed/);

  await test.step("Log has the latest run, and hides a secret", async () => {
    await editor.summary.getByRole("button", { name: "Show Log" }).click();
    const log = page.getByRole("region", { name: "The node's latest run" });
    await expect(log).toContainText(/Status.*Finished.*as it is now.*from the editor.*Warnings1/);
    await panel.button("Messages 1").click();
    await expect(log.getByRole("listitem")).toContainText(["5 orders kept"]);
    await panel.button("Warnings 1").click();
    await expect(log.getByRole("listitem")).toContainText(["small"]);
    await log.getByText("Executed SQL").click();
    await expect(log.getByRole("textbox", { name: "Executed SQL" })).toContainText("status <>");
    await expect(log).toContainText(/api_token\(hidden\).*floor0/);
    await expect(editor.results).not.toContainText(secret);
    await log.getByRole("link", { name: "Open run 2 in History" }).click();
    await expect(page.getByRole("region", { name: "Nodes" })).toContainText("sales.checked");
    await page.goBack();
    await expect(log).toBeVisible();
  });

  await test.step("a test has its past, and its failing rows", async () => {
    project.write({ "data/orders.csv": `${orders}5,10,paid,1\n5,20,paid,2\n` });
    await panel.run("Failed", "Tests");
    await expect(editor.results).toContainText(/1 error\s*1 warning/);
    const past = await panel
      .line("Tests", "small")
      .getByRole("link")
      .evaluateAll((all) => all.map((link) => link.ariaLabel));
    expect(past.join("\n")).toMatch(/^Run 1, .*passed\nRun 2, .*failed for 1 row\nRun 3, .*failed for 2 rows$/);
    const small = page.getByRole("rowgroup").filter({ has: page.getByText("small", { exact: true }) });
    await expect(small).toContainText(/amount < 5.*Failing since run 2/);
    await editor.button("Show the failing rows", small).click();
    await editor.expectRows("id,amount", "5,1", "5,2");
    await expect(panel.counts).toHaveText("2 failing rows · 2 columns");
    await panel.chip("Rows that fail small").click();
    await expect(panel.counts).toHaveText("6 rows · 4 columns");
  });
});
