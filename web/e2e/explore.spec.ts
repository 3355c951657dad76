import { expect } from "./fixture";
import { scan } from "./scan";
import { sales, shop } from "./shop";
import { test } from "./viewer";

const paid = { source: "orders", filters: [{ column: "status", operator: "equals", values: ["paid"] }] };
const folders = { Sales: { "Paid orders": paid, "All orders": { source: "orders" } }, "Sales/Old": { Lost: { source: "gone" } } };

test("views are found, renamed, moved and deleted", async ({ editor, viewer, page, project }) => {
  const files = {
    "pipes/sales.yaml": sales,
    "sources/regions.yaml": "file: data/customers.csv\n",
    "views.json": JSON.stringify({ folders }),
  };
  await editor.start({ ...shop, ...files }, "/explore");
  const search = page.getByRole("searchbox");
  /** Each folder is one line, with its heading and the names in it. */
  const listed = () =>
    page
      .getByRole("main")
      .getByRole("region")
      .evaluateAll((all) => all.map((folder) => [...folder.querySelectorAll("h2, li > a")].map((n) => n.textContent).join()));
  const expectListed = (...lines) => expect.poll(listed, { intervals: [50] }).toEqual(lines);

  await test.step("views stand in their folders, beside pipes and sources", async () => {
    await expectListed("Sales,All orders,Paid orders", "Sales / Old,Lost", "In no folder,sales,customers,orders,regions");
    await expect(page.getByRole("listitem").filter({ hasText: "Lost" })).toContainText("Its source, gone, is gone.");
    await scan(page, "Explore");
  });

  await test.step("a search and a kind narrow the list, and outlast a reload", async () => {
    await search.fill("nowhere");
    await expect(page.getByText("Nothing matches “nowhere”.")).toBeVisible();
    await search.fill("ORDERS");
    await expectListed("Sales,All orders,Paid orders", "In no folder,orders");
    await viewer.click("Views 2");
    await page.reload();
    await expectListed("Sales,All orders,Paid orders");
    await search.fill("");
  });

  await test.step("a view is renamed and moved, but not onto another", async () => {
    await viewer.click("Rename or move Paid orders");
    await editor.answer("Rename", "all orders");
    await expect(editor.dialog.getByRole("alert")).toContainText('"All orders" is taken');
    await scan(page, "moving a view");
    await editor.answer("Rename", "Settled");
    await expectListed("Sales,All orders,Settled", "Sales / Old,Lost");
    await viewer.click("Rename or move Settled");
    // The one folder that is offered for this text is not the one that is meant.
    await editor.dialog.getByRole("combobox", { name: "Folder" }).fill("Old");
    await page.keyboard.press("Enter");
    await expectListed("Old,Settled", "Sales,All orders", "Sales / Old,Lost");
  });

  await test.step("a view is deleted only after a question", async () => {
    await viewer.click("Delete All orders");
    await editor.answer("Cancel");
    await viewer.click("Delete Lost");
    await editor.answer("Delete");
    await expectListed("Old,Settled", "Sales,All orders");
    expect(JSON.parse(project.read("views.json")).folders).toEqual({
      Old: { Settled: paid },
      Sales: { "All orders": { source: "orders" } },
    });
  });

  await page.getByRole("link", { name: "Settled" }).click();
  await expect(viewer.scope).toHaveText("3 rows · 4 columns");
});
