import { expect, test } from "./fixture";
import { customers, orders, paidRows } from "./shop";

test("from an empty project to a correct file", async ({ editor, page, project }) => {
  await editor.start();
  await expect(page.getByText("Drop a file anywhere to begin")).toBeVisible();

  await test.step("drop a file, and see how it was read", async () => {
    await editor.drop("orders.csv", orders.replaceAll(",", ";"));
    await expect(editor.dialog).toContainText("CSV, 4 rows, 4 columns");
    await expect(editor.dialog.getByRole("row", { name: /^amount/ })).toContainText("bigint");
    await editor.answer("New pipe from it");
    await editor.answer("Create", "sales");
    await expect(editor.results).toContainText("4 rows");
  });

  await test.step("build the pipe", async () => {
    await editor.add("Filter");
    await editor.type("Where", "status = 'paid'");
    await editor.expectRows(...paidRows);

    await editor.drop("customers.csv", customers);
    await editor.answer("Close");
    await editor.add("Lookup");
    await editor.pick("With", "customers");
    await editor.pick("Match 1, column", "customer");
    await editor.expectRowsInAnyOrder(
      "id,customer,status,amount,name,region",
      ...["1,10,paid,30,Mill,North", "3,10,paid,12,Mill,North", "4,30,paid,8,Weir,South"],
    );

    await editor.add("Aggregate");
    await editor.pick("By", "region");
    await editor.type("Measures 1, name", "revenue");
    await editor.type("Measures 1, value", "sum(amount)");
    await editor.expectRowsInAnyOrder("region,revenue", "North,42", "South,8");

    await editor.add("Export");
    await editor.type("File", "out/regions.csv");
    await expect(editor.verdict).toHaveText("No problems");
  });

  await test.step("make a mistake, and mend it through Problems", async () => {
    await editor.select("aggregate");
    await editor.type("Measures 1, value", "sum(amont)");
    await editor.expectTab("Problems 1");
    await editor.type("Measures 1, value", "sum(amount)");
    await editor.expectTab("Preview");
    await editor.type("Measures 1, value", "sum(amont)");
    await editor.expectTab("Problems 1");
    await editor.select("filter");
    await editor.expectTab("Preview");
    await editor.tab("Problems 1").click();
    await editor.results.getByRole("button", { name: /amont/ }).click();
    await editor.expectSelected("aggregate");
    await expect(editor.field("Measures 1, value")).toBeFocused();
    const outlined = editor.inspector.locator("[data-problem]");
    await expect(outlined.getByLabel("Measures 1, value")).toBeVisible();
    await editor.type("Measures 1, value", "sum(amount)");
    await expect(outlined).toHaveCount(0);
    await editor.tab("Preview").click();
  });

  await test.step("save and run", async () => {
    expect(project.read("pipes/sales.yaml")).toBeUndefined();
    await editor.save();
    expect(project.read("pipes/sales.yaml")).toContain("revenue: sum(amount)");
    await page.keyboard.press("ControlOrMeta+Enter");
    await expect(editor.log).toContainText("Finished");
    expect(project.read("out/regions.csv").split("\n").sort()).toEqual(["", "North,42", "South,8", "region,revenue"]);
  });
});
