import { expect, test } from "./fixture";
import { scan } from "./scan";
import { shop } from "./shop";

const queryOf = (page) => page.getByRole("textbox", { name: "Query" });

async function run(editor, sql) {
  await editor.type(queryOf(editor.page), sql);
  await editor.page.keyboard.press("ControlOrMeta+Enter");
}

test("a query is written from the catalogue, run, sorted, drawn and downloaded", async ({ editor, panel, page }) => {
  await editor.start({ ...shop, "data/odd names.csv": "Unit price\n3\n" }, "/sql");

  await test.step("the catalogue writes names, with quotes where they need them", async () => {
    await editor.button("odd names").click();
    await queryOf(page).press("ControlOrMeta+End");
    await page.keyboard.insertText(" ORDER BY ");
    await editor.button("Columns of odd names").click();
    await editor.button("Unit price bigint").click();
    await expect(queryOf(page)).toHaveText('SELECT *FROM "odd names" ORDER BY "Unit price"');
    await editor.button("Run").click();
    await editor.expectRows("Unit price", "3");
  });

  await test.step("a result is drawn", async () => {
    await run(editor, "SELECT region, amount FROM orders JOIN customers USING (customer) ORDER BY id");
    await editor.expectRows("region,amount", "North,30", "South,5", "North,12", "South,8");
    await scan(page, "a query's rows");
    await panel.button("Chart").click();
    await expect(page.getByRole("img", { name: /^Bar chart/ })).toHaveAccessibleName(/North: 42; South: 13\.$/);
    await panel.button("Table").click();
  });

  await test.step("paging, a sort and a download cover every row", async () => {
    await run(editor, "SELECT range AS n, -range AS below FROM range(1, 5001)");
    await expect(panel.counts).toHaveText("5,000 rows · 2 columns");
    await panel.column("below").click();
    await panel.expectTop("5000,5000,-5000", "4999,4999,-4999");
    await panel.frame.evaluate((frame) => frame.scrollTo(0, 3000 * 24));
    await panel.expectTop("2000,2000,-2000", "1999,1999,-1999");
    const lines = Array.from({ length: 5000 }, (_, i) => `${i + 1},${-i - 1}`);
    const linesOf = async (item) => (await panel.download(item)).text.trim().split(/\r?\n/);
    expect(await linesOf("The whole result as CSV")).toEqual(["n,below", ...lines]);
    expect(await linesOf("What the grid shows as CSV")).toEqual(["n,below", ...lines.reverse()]);
  });

  await test.step("rows that depend on chance are downloaded as they are shown", async () => {
    await run(editor, "SELECT random() AS luck FROM orders");
    await expect(panel.counts).toHaveText("4 rows · 1 column");
    await editor.expectRows(...(await panel.download("The whole result as CSV")).text.trim().split(/\r?\n/));
  });
});

test("a query only reads the catalogue, and only when asked", async ({ editor, panel, page, project }) => {
  await editor.start({ ...shop, "private.txt": "word\nswordfish\n" }, "/sql");
  const trouble = editor.results.getByRole("alert");
  const total = "SELECT sum(amount) AS total FROM orders";
  const more = `${shop["data/orders.csv"]}5,20,paid,7\n`;

  await test.step("a link opens a query without running it", async () => {
    await editor.type(queryOf(page), total);
    const link = await panel.copied(() => editor.button("Copy link").click());
    await editor.type(queryOf(page), "SELECT 'unfinished'");
    const previews = [];
    page.on("request", (request) => request.url().includes("/api/previews/") && previews.push(request));
    await page.goto(link);
    await expect(queryOf(page)).toHaveText(total);
    await editor.button("Recent").click();
    await expect(page.getByRole("menuitem")).toHaveText(["SELECT 'unfinished'", "Forget these"]);
    await page.keyboard.press("Escape");
    await expect(page.getByText("Run a query to see its rows.")).toBeVisible();
    await editor.button("Run").click();
    await editor.expectRows("total", "55");
    expect(previews).toHaveLength(1);
  });

  await test.step("a change in the files is told, and read only when asked", async () => {
    project.write({ "data/orders.csv": more });
    await expect(panel.header).toContainText("Files may have changed since.");
    await editor.expectRows("total", "55");
    await panel.button("Run again").click();
    await editor.expectRows("total", "62");
    await expect(panel.button("Run again")).toBeHidden();
  });

  await test.step("an error sits on its span, over the result from before", async () => {
    await run(editor, "SELECT 'né 🙂' AS word,\n  amont FROM orders");
    await expect(queryOf(page).locator(".cm-lintRange-error")).toHaveText("amont");
    await expect(trouble).toContainText("The result below is from before.");
    await expect(editor.button("Line 2", trouble)).toBeVisible();
    await editor.expectRows("total", "62");
    await scan(page, "a query's error");
  });

  await test.step("a write and a read of a file are refused", async () => {
    const refusals = [
      ["COPY orders TO 'stolen.csv'", /Only SELECT is allowed/],
      ["SELECT * FROM read_csv('private.txt')", /read_csv.* is not allowed/],
      ["DELETE FROM orders", /Only SELECT is allowed/],
      ["SELECT 1; DROP TABLE orders", /Only one SELECT.*run the selection/],
    ];
    for (const [sql, reason] of refusals) {
      await run(editor, sql);
      await expect(trouble).toContainText(reason);
    }
    await editor.expectRows("total", "62");
    expect([project.read("stolen.csv"), project.read("data/orders.csv")]).toEqual([undefined, more]);
  });
});
