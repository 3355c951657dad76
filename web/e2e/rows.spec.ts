import { expect, test } from "./fixture";
import { endless, sales, totalRows } from "./shop";

test("a slow preview counts seconds over the old rows, and can be cancelled", async ({ editor }) => {
  await editor.open(sales);
  await editor.select("totals");
  await editor.expectRows(...totalRows);
  await editor.type("SQL", endless);
  await expect(editor.results).toContainText(/Previewing….*\d s/);
  await editor.expectRows(...totalRows);
  await editor.button("Cancel preview").click();
  await expect(editor.results).toContainText("The preview was cancelled");
  await editor.type("SQL", "SELECT 1 AS quick");
  await editor.expectRows("quick", "1");
});

const markup = "<img src=x onerror=alert(1)>";

test("markup in a file's name, a column, a cell and a message stays text", async ({ editor, page }) => {
  await editor.start();
  await editor.drop("<b>50% é&#.csv", `${markup},__proto__,constructor\n<script>a()</script>,1,2\n`);
  await expect(editor.dialog.getByRole("cell", { name: markup })).toBeVisible();
  await editor.answer("See rows and options");
  const rows = [`${markup},__proto__,constructor`, "<script>a()</script>,1,2"];
  await editor.expectRows(...rows);
  await editor.button("New pipe from it").click();
  await editor.answer("Create");
  await expect(editor.verdict).toHaveText("No problems");
  await editor.expectRows(...rows);
  await editor.add("Select");
  await editor.fill(`pick Keep = ${markup} | pick Keep = __proto__`);
  await editor.expectRows(`${markup},__proto__`, "<script>a()</script>,1");
  await editor.fill("enter Keep = <b>absent</b>");
  await expect(editor.results).toContainText("<b>absent</b>");
  await expect(page.locator("main :is(img, script, b)")).toHaveCount(0);
});

test("odd names of pipes and nodes work, also after a reload", async ({ editor, page, project }) => {
  const pipe = "50% größe %41 #?&";
  await editor.start({ [`pipes/${pipe}.yaml`]: "nodes:\n  - first: {sql: SELECT 1 AS n}\n  - last: {filter: n > 0}\n" });
  await page.getByRole("region", { name: "Pipes" }).getByRole("link", { name: pipe }).click();
  await editor.select("first");
  for (const name of ["constructor", "__proto__", "<b>ü 日本 100%", "toString"]) {
    await editor.button("Rename").click();
    await editor.answer("Rename", name);
    await expect(editor.edge(name, "last")).toBeAttached();
    await editor.type("SQL", `SELECT ${name.length} AS n`);
    await editor.expectRows("n", `${name.length}`);
    await editor.save();
    await page.reload();
    await editor.expectSelected(name);
    await expect(editor.node(name)).toContainText("1 row · 1 column");
  }
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(pipe);
  await editor.run.click();
  await expect(editor.log).toContainText("Finished");
  expect(project.read(`pipes/${pipe}.yaml`)).toContain("toString");
});
