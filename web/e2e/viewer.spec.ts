import { expect } from "./fixture";
import { scan } from "./scan";
import { shop } from "./shop";
import { startDemo, test } from "./viewer";

const cellsOf = (csv) =>
  csv
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));
const distinct = (values) => [...new Set(values)].sort();

test("the margin of the demo, in six steps", async ({ editor, viewer, page, project }) => {
  await startDemo(editor);
  const [head, ...lines] = cellsOf(project.command("show", "monthly_margin", "--format", "csv", "--limit", "0"));
  const rows = lines.map((cells) => Object.fromEntries(head.map((name, i) => [name, cells[i]])));
  const thin = rows.filter((row) => row.margin_pct < 30);
  const [months, categories] = [distinct(rows.map((row) => row.month)), distinct(rows.map((row) => row.category))];
  const margin = (category, month) => rows.find((row) => row.category === category && row.month === month).margin;
  const matrix = [["category", ...months], ...categories.map((name) => [name, ...months.map((month) => margin(name, month))])];
  const name = "Margin by category — month by month";

  const expectMatrix = async () => {
    await expect(viewer.scope).toHaveText("6 rows · 25 columns");
    await viewer.expectCorner(matrix);
    expect(cellsOf((await viewer.export("CSV")).text)).toEqual(matrix);
  };
  const expectLines = async () => {
    await expect(viewer.picture).toHaveAccessibleName(/^Line chart: Sum of margin by month and category\. Jan 2024, /);
    await expect(viewer.chartScope).toHaveText("All 144 rows. 1 of 6 series is not drawn.");
    // A screen reader is told the first twenty points, and how many follow.
    const told = await viewer.picture.getAttribute("aria-label");
    const points = [...told.matchAll(/(\w+ \d{4}), (\w+): ([\d,]+\.\d\d)/g)];
    expect(points).toHaveLength(20);
    expect(told).toContain(`and ${5 * months.length - 20} more`);
    for (const [, month, category, value] of points) {
      expect(value.replaceAll(",", "")).toBe(margin(category, new Date(`1 ${month} UTC`).toJSON().slice(0, 10)));
    }
  };

  await test.step("1. open the Viewer, and choose the source", async () => {
    await editor.menu("Go to a page", "Viewer");
    await viewer.source.selectOption("monthly_margin");
    await expect(viewer.scope).toHaveText("144 rows · 8 columns");
    await viewer.expectCorner([head, ...lines]);
  });

  await test.step("2. keep the months under 30%", async () => {
    await viewer.filter(1, "margin_pct", "<", "30");
    await viewer.apply();
    await expect(viewer.scope).toHaveText(`${thin.length} rows · 8 columns`);
    await viewer.expectCorner([head, ...thin.map(Object.values)]);
  });

  await test.step("3. compute the revenue per unit", async () => {
    await viewer.addField(1, "per_unit", "round(revenue / units, 2)");
    await viewer.apply();
    const perUnit = (row) => Math.round((100 * row.revenue) / row.units) / 100;
    await viewer.expectCorner([[...head, "per_unit"], ...thin.map((row) => [...Object.values(row), perUnit(row)])]);
  });

  await test.step("4. remove the filter, and pivot", async () => {
    await viewer.click("Remove filter 1");
    await viewer.pivot({ Rows: ["category"], Columns: ["month"], Values: ["margin"] }, "sum");
    await viewer.apply();
    await expectMatrix();
  });

  await test.step("5. draw a line for each category", async () => {
    await editor.tab("Chart").click();
    await viewer.click("Lines");
    const choices = { X: "month", Series: "category", "Value function": "Sum", "Value of": "margin" };
    for (const [name, label] of Object.entries(choices)) {
      await viewer.chart.getByRole("combobox", { name, exact: true }).selectOption({ label });
    }
    await expectLines();
    await scan(page, "a chart in the Viewer");
  });

  await test.step("6. save the view, and open it from Explore", async () => {
    await viewer.save(name, "Mine");
    await viewer.go("Explore");
    await page.reload();
    await expect(page.getByRole("region", { name: "Sample" }).getByRole("listitem")).toHaveCount(4);
    await page.getByRole("region", { name: "Mine" }).getByRole("link", { name }).click();
    await expectLines();
    await expect(viewer.input("Expression of field 1")).toHaveText("round(revenue / units, 2)");
    await expect(editor.unsaved).toBeHidden();
    await editor.tab("Table").click();
    await expectMatrix();
  });
});

const visits = `id,day,seen,region,town,spent
1,2025-02-28,2025-02-28 23:59:59,North,Alta,10
2,2025-03-01,2025-03-01 00:00:00,North,Alta,20
3,2025-03-01,2025-03-01 14:30:00,North,Bodø,
4,2025-03-31,2025-03-31 09:00:00,South,Cádiz,40
5,2025-04-01,2025-04-01 09:00:00,,Delft,50
`;

test("filters, their problems, and the way back", async ({ editor, viewer, page }) => {
  const expectIds = (...ids) =>
    expect.poll(async () => (await editor.rows()).slice(1).map((row) => Number.parseInt(row, 10))).toEqual(ids);
  await viewer.open("visits", { "data/visits.csv": visits });

  await test.step("dates and times get a calendar", async () => {
    await viewer.filter(1, "day", "between", "2025-03-01", "2025-03-31");
    await expect(viewer.input("From value of filter 1")).toHaveAttribute("type", "date");
    await viewer.apply();
    await expectIds(2, 3, 4);
    await viewer.filter(1, "seen", "=", "2025-03-01");
    await viewer.apply();
    await expectIds(2, 3);
    await viewer.input("Value of filter 1: time, if any").fill("14:30");
    await page.keyboard.press("Enter");
    await expectIds(3);
  });

  await test.step("values come from a list, and `not in` keeps NULL", async () => {
    await viewer.filter(1, "region", "in");
    await viewer.click("Choose values of filter 1");
    await expect(viewer.list.getByRole("option")).toHaveText(["North3", "South1"]);
    await viewer.list.getByText("North").click();
    await scan(page, "a column's values");
    await page.keyboard.press("Escape");
    await viewer.apply();
    await expectIds(1, 2, 3);
    await viewer.filter(1, "region", "not in");
    await viewer.apply();
    await expectIds(4, 5);
  });

  await test.step("Back and a reload keep the settings with their rows", async () => {
    await page.goBack();
    await expectIds(1, 2, 3);
    await expect(viewer.input("Operator of filter 1")).toHaveValue("in");
    await page.reload();
    await expectIds(1, 2, 3);
    await expect(viewer.input("Values of filter 1")).toHaveText("North");
  });

  await test.step("a problem stands at its setting, over the rows from before", async () => {
    await viewer.filter(2, "spent", ">");
    await viewer.apply();
    await expect(viewer.item("Filter 2")).toContainText("Give a value, or remove this filter.");
    await viewer.filter(2, "spent", ">", "plenty");
    await viewer.apply();
    await expect(viewer.item("Filter 2").getByRole("alert")).toContainText('cannot be compared with "plenty"');
    await expect(editor.results).toContainText("The rows below are from before.");
    await expectIds(1, 2, 3);

    await viewer.filter(2, "spent", ">", "99");
    await viewer.addField(1, "twice", "2 * spnet");
    await viewer.apply();
    await expect(viewer.item("Field 1").getByRole("alert")).toContainText(/no column "spnet".*spent/);
    await expect(viewer.settings.getByRole("alert")).toHaveCount(1);
    await viewer.click("Remove field 1");
    await viewer.apply();
    await expect(editor.results).toContainText("No row passes the filters.");
  });

  await test.step("row labels are shown once, and exported on every row", async () => {
    await viewer.click("Remove filter 2");
    await viewer.click("Remove filter 1");
    await viewer.pivot({ Rows: ["region", "town"], Values: ["spent"] }, "average");
    await viewer.apply();
    const averages = ["region,town,average_spent", "North,Alta,15.0", "North,Bodø,NULL", "South,Cádiz,40.0", "NULL,Delft,50.0"];
    await editor.expectRows(...averages);
    const unseen = page.getByRole("gridcell").locator(".sr-only");
    await expect(unseen).toHaveCount(0);
    await viewer.settings.getByLabel("Don't repeat row labels").check();
    await expect(unseen).toHaveText(["North"]);
    expect(cellsOf((await viewer.export("CSV")).text)).toEqual(cellsOf(averages.join("\n").replaceAll("NULL", "")));
  });
});

test("the table shows 500 rows, an export has all, and a pivot stops at 500 columns", async ({ editor, viewer, panel }) => {
  const numbers = Array.from({ length: 1200 }, (_, i) => i + 1);
  await viewer.open("many", { "data/many.csv": `n\n${numbers.join("\n")}\n` });
  await expect(viewer.scope).toHaveText("First 500 of 1,200 rows · 1 column");

  await viewer.addField(1, "square", "n * n");
  await viewer.filter(1, "square", ">", "10000");
  await viewer.apply();
  await expect(viewer.scope).toHaveText("First 500 of 1,100 rows · 2 columns");
  await panel.column("n").click();
  await panel.column("n").click();
  await panel.expectTop("1,1200,1440000", "2,1199,1437601");
  const squares = numbers.slice(100).map((n) => [`${n}`, `${n * n}`]);
  const csv = await viewer.export("CSV");
  expect([csv.name, cellsOf(csv.text)]).toEqual(["many.csv", [["n", "square"], ...squares.reverse()]]);
  const workbook = await viewer.export("Excel");
  expect([workbook.name, workbook.text.slice(0, 2)]).toEqual(["many.xlsx", "PK"]);

  await viewer.filter(1, "n", "≤", "501");
  await viewer.pivot({ Columns: ["n"], Values: ["square"] });
  await viewer.apply();
  await expect(viewer.settings.getByRole("region", { name: "Pivot" }).getByRole("alert")).toContainText("at most 500");
  await viewer.filter(1, "n", "≤", "500");
  await viewer.apply();
  await expect(viewer.scope).toHaveText("1 row · 500 columns");
  await expect(editor.results.getByRole("gridcell").nth(2)).toHaveText("9");
});

test("a saved view holds settings, and follows its source", async ({ editor, viewer, page, project }) => {
  await viewer.open("orders", shop);
  await viewer.filter(1, "status", "=", "paid");
  await viewer.pivot({ Rows: ["customer"], Values: ["amount"] });
  await viewer.save("Paid", "Sales");
  await editor.expectRows("customer,sum_amount", "10,42", "30,8");

  await test.step("the same name updates it, but not from another source", async () => {
    await viewer.input("Pivot function").selectOption("maximum");
    await expect(editor.unsaved).toBeVisible();
    await viewer.save("Paid", "Sales", "Update");
    await expect(editor.unsaved).toBeHidden();
    const saved = project.read("views.json");
    expect(Object.keys(JSON.parse(saved).folders.Sales)).toEqual(["Paid"]);

    await viewer.source.selectOption("customers");
    await viewer.click("Save view");
    await viewer.shelve("paid", "Sales", "Save");
    await expect(editor.dialog.getByRole("alert")).toContainText('by a view of another source, "orders"');
    await editor.answer("Cancel");
    expect(project.read("views.json")).toBe(saved);
  });

  await test.step("it reads today's rows, also while it is open", async () => {
    project.write({ "data/orders.csv": `${shop["data/orders.csv"]}5,20,paid,7\n` });
    await viewer.view.selectOption({ label: "Paid" });
    await editor.expectRows("customer,maximum_amount", "10,30", "20,7", "30,8");
    project.write({ "data/orders.csv": `${shop["data/orders.csv"]}5,30,paid,99\n` });
    await editor.expectRows("customer,maximum_amount", "10,30", "30,99");
  });

  await test.step("it keeps its settings when its source is renamed, and when an update is refused", async () => {
    project.remove("data/orders.csv");
    project.write({ "data/sales.csv": shop["data/orders.csv"] });
    await expect(page.getByRole("alert")).toContainText("There is no source or shared pipe named orders.");
    await viewer.source.selectOption("sales");

    const saved = project.read("views.json");
    await viewer.addField(1, "one", "1");
    await viewer.addField(2, "ONE", "1");
    await viewer.click("Save view");
    await editor.answer("Update");
    await expect(editor.dialog.getByRole("alert")).toContainText("fields are named");
    expect(JSON.parse(project.read("views.json"))).toEqual(JSON.parse(saved));
    await editor.answer("Cancel");
    await page.goBack();

    await editor.expectRows("customer,maximum_amount", "10,30", "30,8");
    await viewer.save("Paid", "Sales", "Update");
    expect(JSON.parse(project.read("views.json")).folders.Sales.Paid.source).toBe("sales");
  });

  await test.step("it turns into a pipe with the same rows", async () => {
    await viewer.click("Turn into a pipe");
    await editor.answer("Create", "largest");
    await editor.checked();
    await editor.save();
    expect(project.command("show", "largest", "--format", "csv")).toBe("customer,maximum_amount\n10,30\n30,8\n");
  });
});

test("a shared pipe takes params, and a fault in its file is named", async ({ editor, viewer, project }) => {
  const chosen = `publish: chosen
params:
  - {name: states, type: list, default: [open]}
nodes:
  - kept:
      sql: SELECT id, amount FROM orders WHERE status IN {{ states }} AND id < 3 ORDER BY id
`;
  await viewer.open("chosen", { ...shop, "pipes/chosen.yaml": chosen });
  await editor.expectRows("id,amount", "2,5");
  await viewer.input("states").fill('["paid", "open"]');
  await viewer.addField(1, "AMOUNT", "amount * 2");
  await viewer.apply();
  await editor.expectRows("id,amount", "1,60", "2,10");
  await viewer.click("Add a filter");
  await expect(viewer.input("Column of filter 1").getByRole("option")).toHaveText(["Column…", "id", "amount"]);

  project.write({ "data/orders.csv": `${shop["data/orders.csv"]}5,20,paid,7,8\n` });
  await expect(editor.results).toContainText("data/orders.csv, line 6: the row has 5 fields");
});

test("names and values that look like code stay text", async ({ editor, viewer, page }) => {
  const [markup, template, sql] = ["<img src=x onerror=alert(1)>", "{{ 7 * 7 }}", `x'); DROP TABLE "odd"; --`];
  const rows = [
    { [markup]: sql, [template]: "<b>", select: 1 },
    { [markup]: sql, [template]: template, select: 2 },
    { [markup]: "other", [template]: "<b>", select: 4 },
  ];
  await viewer.open("odd", { "data/odd.json": JSON.stringify(rows) });
  await viewer.filter(1, markup, "=", sql);
  await viewer.addField(1, sql, '"select" * 10');
  await viewer.pivot({ Rows: [markup], Columns: [template], Values: [sql] });
  const name = `${markup} & #1? 100%`;
  await viewer.save(name, template);
  await page.reload();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
  await editor.expectRows(`${markup},<b>,${template}`, `${sql},10,20`);
  await viewer.go("Explore");
  await expect(page.getByRole("region", { name: template }).getByRole("link")).toHaveText(name);
  await expect(page.getByRole("main").locator("img")).toHaveCount(0);
});
