import { expect, test } from "./fixture";
import { paidRows, sales, template, totalRows } from "./shop";

const places = (editor) =>
  editor.canvas
    .locator(".react-flow__node")
    .evaluateAll((nodes) => Object.fromEntries(nodes.map((node) => [node.dataset.id, node.style.transform])));

async function drag(page, from, to) {
  await from.hover();
  await page.mouse.down();
  await page.mouse.move(to.x + to.width / 2, to.y + to.height / 2, { steps: 4 });
  await page.mouse.up();
}

test("a node is inserted on an edge, and asks for its settings without an error", async ({ editor }) => {
  await editor.open(sales);
  await editor.select("paid");
  await editor.button("Insert a node between paid and totals").click();
  await editor.choose("Limit");
  await expect(editor.node("limited")).toContainText("Needs its settings");
  await expect(editor.results).toContainText("Fill in the settings of limited");
  await expect(editor.node("totals")).toContainText("Waits for limited");
  await expect(editor.verdict).toHaveText("Set up limited");
  await editor.expectTab("Preview");

  await editor.type("Rows", "1");
  await editor.select("totals");
  await editor.expectRows("customer,total", "10,30");
  await expect(editor.edge("paid", "totals")).toHaveCount(0);
});

test("rejects are previewed as an output of their node, and connected by dragging", async ({ editor, panel, page }) => {
  await editor.open(`${sales}  - first:\n      from: orders\n      limit: 1\noutput: totals\n`);
  const chip = editor.canvas.getByRole("button", { name: /^paid\.rejects/ });
  await chip.click();
  await expect(panel.dataset).toHaveValue("paid.rejects");
  await editor.expectRows(paidRows[0], "2,20,open,5");
  await editor.deselect();
  await editor.expectRows(...totalRows);

  const handle = (id) => editor.canvas.locator(`[data-handleid="${id}"]`);
  await editor.select("first");
  await drag(page, handle("paid.rejects"), await editor.node("first").boundingBox());
  await expect(editor.edge("paid.rejects", "first")).toBeAttached();
  await editor.expectRows(paidRows[0], "2,20,open,5");
  await drag(page, handle("totals"), await editor.node("first").locator(".target").boundingBox());
  await editor.expectRows("customer,total", "10,42");

  const canvas = await editor.canvas.boundingBox();
  await drag(page, handle("paid"), { ...canvas, y: canvas.y + canvas.height - 150, height: 0 });
  await editor.choose("Sort");
  await expect(editor.edge("paid", "sort")).toBeAttached();
});

test("a second input is cut from its node", async ({ editor }) => {
  await editor.open("nodes:\n  - known: {from: orders, join: {with: customers, match: customer}}\n");
  await editor.select("known");
  await editor.button("Disconnect customers from known").click();
  await expect(editor.field("With")).toHaveValue("");
  await expect(editor.verdict).toHaveText("Set up known");
});

test("rename, duplicate and delete, and undo and redo of each", async ({ editor, page, project }) => {
  await editor.open(sales);
  await editor.select("paid");
  const before = await places(editor);
  await page.keyboard.press("F2");
  await editor.dialog.getByLabel("Name").fill("totals");
  await expect(editor.dialog.getByRole("alert")).toHaveText("Another node has this name.");
  await editor.answer("Rename", "settled");
  await editor.expectSelected("settled");
  expect((await places(editor)).settled).toBe(before.paid);
  await editor.save();
  expect(project.read("pipes/sales.yaml")).toBe(sales.replace("- paid:", "- settled:").replace("FROM paid", "FROM settled"));

  await editor.node("settled").press("d");
  await editor.expectSelected("settled_2");
  await editor.expectRows(...paidRows);
  await editor.node("settled").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await expect(editor.edge("orders", "totals")).toBeAttached();

  const cards = async () =>
    Object.keys(await places(editor))
      .filter((id) => !/orders|file/.test(id))
      .sort()
      .join(" ");
  for (const names of ["settled settled_2 totals", "settled totals", "paid totals"]) {
    await page.keyboard.press("ControlOrMeta+z");
    await expect.poll(cards).toBe(names);
  }
  await expect(editor.button("Undo")).toBeDisabled();
  expect(await places(editor)).toEqual(before);
  for (const names of ["settled totals", "settled settled_2 totals", "settled_2 totals"]) {
    await editor.button("Redo").click();
    await expect.poll(cards).toBe(names);
  }
});

test("nodes hold still while SQL is half typed", async ({ editor }) => {
  await editor.open(sales);
  await editor.select("totals");
  const before = await places(editor);
  await editor.type("SQL", "SELECT customer, FROM (");
  await expect(editor.node("totals").getByRole("img", { name: "Has a problem" })).toBeVisible();
  await expect(editor.edge("paid", "totals")).toBeAttached();
  expect(await places(editor)).toEqual(before);
});

test("a moved node is saved where it stands, and Arrange puts it back", async ({ editor, page, project }) => {
  await editor.open(sales);
  const before = await places(editor);
  const box = await editor.node("file").boundingBox();
  await drag(page, editor.node("file"), { ...box, x: box.x + 90, y: box.y + 140 });
  await expect(editor.unsaved).toBeVisible();
  const moved = await places(editor);
  expect(moved.file).not.toBe(before.file);
  await editor.save();
  expect(project.read("pipes/sales.yaml")).toBe(sales);

  await editor.button("Undo").click();
  await expect.poll(() => places(editor)).toEqual(before);
  await editor.button("Redo").click();
  await expect(editor.unsaved).toBeHidden();
  await page.reload();
  await expect.poll(() => places(editor)).toEqual(moved);
  await expect(editor.unsaved).toBeHidden();
  await editor.button("Arrange nodes").click();
  await expect.poll(() => places(editor)).toEqual(before);
});

test("a component is opened and edited, and its use follows", async ({ editor, page, project }) => {
  const pipe = "nodes:\n  - top:\n      from: orders\n      use: {template: big, params: {floor: 10}}\n";
  await editor.open(pipe, { "templates/big.yaml": template });
  await editor.node("top").dblclick();
  await expect(editor.canvas).toContainText("This is templates/big.yaml");
  await editor.select("slim");
  await editor.expectRows("id,amount", "1,30", "3,12");
  await editor.pick("Keep", "status");
  await editor.expectRows("id,amount,status", "1,30,paid", "3,12,paid");

  await page.getByRole("link", { name: "sales" }).click();
  await editor.expectSelected("top");
  await editor.expectRows("id,amount,status", "1,30,paid", "3,12,paid");
  await editor.save();
  expect(project.read("templates/big.yaml")).toBe(template.replace("amount]", "amount, status]"));
  expect(project.read("pipes/sales.yaml")).toBe(pipe);
});

test("a node tells its shape, and whether it is cached", async ({ editor }) => {
  await editor.open(`nodes:
  - small: {sql: SELECT range AS n FROM range(500)}
  - large: {sql: "SELECT n FROM small, range(2100)"}
  - total: {sql: SELECT count(*) AS n FROM large}
`);
  await editor.expectRows("n", "1050000");
  await expect(editor.node("large").getByRole("img", { name: /^Too large to cache/ })).toBeVisible();
  await editor.select("small");
  await expect(editor.node("small").getByRole("img", { name: /^Cached/ })).toBeVisible();
  await expect(editor.node("small")).toContainText("500 rows · 1 column");
  await editor.button("Got it").click();
  await expect(editor.results).not.toContainText("over a million rows");
});
