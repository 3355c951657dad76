import { expect, test } from "./fixture";
import { paidRows, sales, totalRows } from "./shop";

const sorter = `inputs: [rows]
nodes:
  - large: {filter: amount > 10}
  - small: {from: rows, filter: amount <= 10}
outputs: [large, small]
`;

test("the selector has outputs and inputs, and takes the sample along where it fits", async ({ editor, panel, page }) => {
  await editor.open(`${sales}  - sized: {from: paid, use: {template: sorter}}\n`, { "templates/sorter.yaml": sorter });
  await editor.select("paid");
  await panel.filter("amount < 10");
  await panel.finish();
  await editor.expectRows(paidRows[0], "4,30,paid,8");
  await panel.dataset.selectOption({ label: "input: orders" });
  await editor.expectRows(paidRows[0], "2,20,open,5", "4,30,paid,8");
  await expect(panel.counts).toHaveText("2 of 4 rows · 4 columns");

  await editor.select("totals");
  await editor.expectRows(...totalRows);
  await panel.filter("total > 10");
  await panel.finish();
  await panel.dataset.selectOption({ label: "input: paid" });
  await editor.expectRows(paidRows[0], "4,30,paid,8");
  await expect(panel.chip("amount < 10")).toBeVisible();
  await page.reload();
  await expect(panel.dataset).toHaveValue("paid");

  await editor.select("sized");
  await editor.expectRows(...paidRows.slice(0, 3));
  await panel.dataset.selectOption({ label: "small" });
  await editor.expectRows(paidRows[0], "4,30,paid,8");
  await panel.button("Run").click();
  await expect(panel.header).toContainText(/^sized.*Valid.*1 row /);
  await editor.select("paid");
  await panel.chip("amount < 10").click();
  await panel.dataset.selectOption({ label: "rejects" });
  await editor.expectRows(paidRows[0], "2,20,open,5");
  await editor.type("Where", "id > 1");
  await editor.save();
  await panel.button("Run").click();
  await expect(panel.header).toContainText(/^paid.*Valid.*1 row /);
});

test("an export shows its input, and offers its file for as long as that is valid", async ({ editor, panel, project }) => {
  await editor.open(sales.replace("totals.csv}", "totals.csv, bom: true}"));
  await editor.select("file");
  await editor.expectRows(...totalRows);
  await expect(panel.dataset.getByRole("option")).toHaveText(["input: totals"]);
  await panel.button("Run ancestors").click();
  await expect(panel.badge).toHaveText("Valid");
  expect(project.read("out/totals.csv")).toBeUndefined();
  await expect(panel.button("Download")).toBeHidden();

  await panel.run();
  const written = { name: "totals.csv", text: "\ufeffcustomer,total\n10,42\n30,8\n" };
  expect(project.read("out/totals.csv")).toBe(written.text);
  expect(await editor.download(() => panel.button("Download").click())).toEqual(written);
  await editor.restart();
  await editor.tab("Log").click();
  await expect(editor.results).toContainText(/out\/totals.csv, 29 bytes, written .* by run 2/);
  expect(await editor.download(() => panel.button("Download exported data").click())).toEqual(written);

  project.write({ "data/orders.csv": "id,customer,status,amount\n1,10,paid,1\n" });
  await expect(panel.button("Download")).toBeHidden();
  await expect(panel.button("Download exported data")).toBeHidden();
  await panel.run();
  expect((await editor.download(() => panel.button("Download").click())).text).toBe("\ufeffcustomer,total\n10,1\n");
});

test("a download has the whole result or what the grid shows, and a fourth must wait", async ({ editor, panel, page }) => {
  await editor.open(`nodes:
  - slow: {sql: "SELECT range AS n FROM range(1000000000000) WHERE range < 500000 OR hash(range) = 1"}
  - many: {sql: "SELECT -range AS n, '=A' || range AS cell FROM range(500)"}
`);
  await panel.search.fill("a12");
  await panel.column("n").click();
  await panel.expectTop("130,-129,=A129");
  const lines = (numbers) => `\ufeffn,cell\n${numbers.map((n) => `${-n},'=A${n}\n`).join("")}`;
  expect(await panel.download("What the grid shows as CSV")).toEqual({
    name: "sales.many.csv",
    text: lines([129, 128, 127, 126, 125, 124, 123, 122, 121, 120, 12]),
  });
  expect((await panel.download("The whole result as CSV")).text).toBe(lines([...Array(500).keys()]));
  expect(await panel.download("The whole result as XLSX")).toEqual({
    name: "sales.many.xlsx",
    text: expect.stringMatching(/^PK.*xl\/worksheets/s),
  });

  await editor.select("slow");
  await panel.expectTop("1,0");
  const preparing = page.getByText("Preparing a download of slow");
  for (const count of [1, 2, 3]) {
    await editor.menu("Download rows", "The whole result as CSV");
    await expect(preparing).toHaveCount(count);
  }
  await editor.menu("Download rows", "The whole result as CSV");
  await expect(page.getByText("wait for one of them to finish")).toBeVisible();
  for (const count of [3, 2, 1]) {
    await expect(preparing).toHaveCount(count);
    await editor.button("Cancel").last().click();
  }
  await editor.select("many");
  await panel.expectTop("500,-499,=A499");
  expect((await panel.download("The whole result as CSV")).name).toBe("sales.many.csv");
});

test("a source's page has samples, views and downloads, and follows the file", async ({ editor, panel, project }) => {
  await editor.start({ "data/zips.csv": "zip,city\n0150,Oslo\n5003,Bergen\n" }, "/sources/zips");
  await expect(panel.counts).toHaveText("2 rows · 2 columns");
  await panel.filter("city <> 'Oslo'", "1 matching row");
  await expect(editor.button("Add as a Filter node")).toBeHidden();
  await panel.finish("Save as view…");
  await editor.answer("Save", "West");
  await expect(editor.button("West")).toHaveAttribute("aria-pressed", "true");
  expect(JSON.parse(project.read("views.json")).outputs).toEqual({ "source:zips": { West: { filter: "city <> 'Oslo'" } } });
  project.write({ "data/zips.csv": "zip,city\n0150,Oslo\n5003,Bergen\n4006,Stavanger\n" });
  await panel.expectTop("2,5003,Bergen", "3,4006,Stavanger");
  expect((await panel.download("What the grid shows as CSV")).text).toBe("\ufeffzip,city\n5003,Bergen\n4006,Stavanger\n");
});
