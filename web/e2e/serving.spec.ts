import { execSync } from "node:child_process";
import { expect, test } from "./fixture";
import { scan } from "./scan";
import { sales, shop } from "./shop";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const region = (page, name) => page.getByRole("region", { name, exact: true });
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

/** Makes a token in the dialog, and gives its secret. */
async function newToken({ editor, page }, name, fill = () => undefined) {
  await editor.button("New token").click();
  await fill();
  await editor.answer("Create", name);
  await editor.button("Copy the token").click();
  await scan(page, "a new token");
  await editor.answer("Done");
  return clipboard(page);
}

/** Runs the page's curl line in a shell, as its user would. */
async function runCurl({ editor, page }, TOKEN) {
  await editor.button("Copy the curl line").click();
  const line = await clipboard(page);
  expect(line).not.toContain(TOKEN);
  return execSync(line, { env: { PATH: process.env.PATH, TOKEN }, encoding: "utf8", stdio: "pipe" });
}

test("a draft is published and materialized, with its output pinned", async ({ editor, page, project }) => {
  await editor.open(sales);
  await expect(editor.node("totals")).toContainText("output");

  await test.step("a name that is taken is refused before anything changes", async () => {
    await editor.menu("Draft", "Publish…");
    await editor.dialog.getByLabel("Name").fill("ORDERS");
    await expect(editor.dialog.getByRole("alert")).toContainText("is also taken by data/orders.csv");
    await expect(editor.button("Publish", editor.dialog)).toBeDisabled();
    await scan(page, "publishing");
    await editor.answer("Publish", "totals_api");
    await expect(editor.summary).toContainText("Published as totals_api, once it is saved");
  });

  await test.step("it is one step to undo", async () => {
    await editor.button("Undo").click();
    await expect(editor.button("Draft")).toBeVisible();
    await editor.button("Redo").click();
    await expect(editor.button("Published")).toBeVisible();
    await editor.save();
    expect(project.read("pipes/sales.yaml")).toBe(`${sales}publish: totals_api\noutput: totals\n`);
    await expect(page.getByRole("link", { name: "Endpoint", exact: true })).toHaveAttribute("href", "/endpoints/totals_api");
  });

  await test.step("a new node and a rename leave the output alone", async () => {
    await editor.select("totals");
    await editor.rename("sums");
    await editor.add("SQL");
    await expect(editor.node("sums")).toContainText("output");
  });

  await test.step("a run writes the table, and says so", async () => {
    await page.keyboard.press("ControlOrMeta+k");
    await editor.choose("Materialize…");
    await editor.answer("Materialize", "kept");
    await editor.menu("Published, Materialized", "Stop publishing");
    await expect(editor.button("Materialized")).toBeVisible();
    await editor.run.click();
    await expect(editor.log).toContainText("sales.to");
    await expect(editor.log).toContainText("Finished");
    expect(project.read("pipes/sales.yaml")).toMatch(/\nto: kept\noutput: sums\n$/);
    await scan(page, "a materialized pipe");
    await editor.log.getByRole("link").click();
    await page.getByRole("link", { name: "sales.to" }).click();
    await editor.expectRowsInAnyOrder("customer,total", "10,42", "30,8");
    await expect(region(page, "Filled by")).toContainText("Current");
  });
});

const large = `description: Large orders
params:
  - {name: status}
  - {name: floor, type: int, default: 10}
  - {name: ids, type: list, items: int, optional: true}
nodes:
  - chosen:
      sql: |
        SELECT id FROM orders WHERE status = {{ status }} AND amount >= {{ floor }}
        {% if ids is defined %} AND id IN {{ ids }} {% endif %} ORDER BY id
      tests: [unique: id]
publish: large
`;

test("an endpoint's page asks the real route", async ({ editor, page, project }) => {
  const huge = "nodes:\n  - rows: {sql: 'SELECT range AS n, md5(range::TEXT) AS hash FROM range(600000)'}\npublish: huge\n";
  await editor.start({ ...shop, "pipes/big.yaml": large, "pipes/huge.yaml": huge });
  await region(page, "Endpoints").getByRole("link", { name: "large" }).click();
  const [request, answer] = [region(page, "Request"), region(page, "Answer")];
  const body = answer.locator("pre");

  await test.step("params give the answer, and stay in the address", async () => {
    await expect(answer).toContainText("Give status a value");
    await editor.button("CSV").click();
    await request.getByLabel("status").fill("paid");
    await expect(body).toHaveText("id 1 3");
    await request.getByLabel("floor").fill("few");
    await expect(answer).toContainText('"few" is not a whole number');
    await request.getByLabel("floor").fill("1");
    await request.getByLabel("ids 1").fill("3");
    await editor.button("Add to ids").click();
    await request.getByLabel("ids 2", { exact: true }).fill("4");
    await expect(body).toHaveText("id 3 4");
    await page.reload();
    await expect(body).toHaveText("id 3 4");
    await expect(region(page, "Figures")).toContainText(/Refused \(4xx\)1 ·/);
    await scan(page, "an endpoint");
  });

  await test.step("a token opens the curl line, until it is revoked", async () => {
    const secret = await newToken({ editor, page }, "site", () => editor.dialog.getByLabel("floor").fill("10"));
    await expect(region(page, "Tokens that may read")).toContainText("floor is 10");
    await expect(page.getByRole("main")).not.toContainText(secret);
    await request.getByLabel("floor").fill("");
    expect(await runCurl({ editor, page }, secret)).toBe("id\n3\n");
    await editor.button("Revoke site").click();
    await editor.answer("Revoke");
    await expect(editor.button("Revoke site")).toBeHidden();
    expect(await runCurl({ editor, page }, secret)).toContain("revoked");
  });

  await test.step("a broken edit and a failing test are told", async () => {
    project.write({ "pipes/big.yaml": large.replace("SELECT id", "SELECT nothing") });
    await expect(page.getByText("its last good version is serving")).toBeVisible();
    await expect(body).toHaveText("id 3");
    await scan(page, "the last good version");
    project.write({ "pipes/big.yaml": large.replace("unique: id", "{name: no_threes, fail_when: id = 3}") });
    await expect(answer.getByRole("status")).toContainText("503");
    await expect(answer).toContainText("no_threes");
  });

  await test.step("a huge answer is cut", async () => {
    await page.goto(`${project.link.origin}/endpoints/huge`);
    await expect(answer.getByRole("status")).toContainText("over 20MB");
    expect((await body.textContent()).length).toBe(50_000);
  });
});

const counting = (more = "") => `nodes:\n  - n: {sql: SELECT count(*) AS n FROM clicks${more}}\nto: counted\n`;

test("a table is made, filled, followed and rolled back", async ({ editor, page, project }) => {
  await editor.start({ "pipes/total.yaml": counting() });
  const about = region(page, "About the table");
  let secret = "";
  const post = (rows) =>
    fetch(`${project.link.origin}/v1/events/clicks`, {
      method: "POST",
      headers: { Authorization: `Bearer ${secret}` },
      body: rows.map((row) => JSON.stringify(row)).join("\n"),
    }).then(({ status }) => expect(status).toBe(200));

  await test.step("its file is checked like any definition", async () => {
    await editor.button("New table").click();
    await editor.answer("Create", "clicks");
    const file = page.getByRole("textbox", { name: "tables/clicks.yaml" });
    await editor.type(file, "columns: {n: NUMBR}\n");
    await editor.save();
    await expect(page.getByText(/^Line 1: .*NUMBR/)).toBeVisible();
    await editor.type(file, "columns: {n: INTEGER, page: VARCHAR}\n");
    await editor.save();
    await page.getByRole("link", { name: "Open the table" }).click();
  });

  await test.step("posted rows appear by themselves", async () => {
    secret = await newToken({ editor, page }, "tracker");
    await runCurl({ editor, page }, secret);
    await editor.expectRows("n,page", "1,text");
    await scan(page, "a table");
    project.write({ "more.csv": "n,page\n2,home\n" });
    project.command("append", "clicks", "more.csv");
    await editor.expectRows("n,page", "1,text", "2,home");
  });

  await test.step("the quarantine gives its reasons", async () => {
    await post([{ n: "many" }]);
    await page.getByRole("tab", { name: "Quarantine 1" }).click();
    await expect(region(page, "Rows")).toContainText("many");
    await scan(page, "a quarantine");
  });

  await test.step("a rollback asks first", async () => {
    await page.getByRole("tab", { name: "Versions" }).click();
    await editor.button("Roll back to version 1").click();
    await scan(page, "a rollback");
    await editor.answer("Roll back");
    await expect(page.getByRole("row").nth(1)).toContainText("back to version 1");
    await page.getByRole("tab", { name: "Rows" }).click();
    await editor.expectRows("n,page", "1,text");
  });

  await test.step("rows hold still for a user who has scrolled", async () => {
    const many = Array.from({ length: 1000 }, (_, n) => ({ n: 1000 + n }));
    await post(many);
    await expect(page.getByText("1,001 rows · 2 columns")).toBeVisible();
    await page.getByRole("gridcell", { name: "text" }).click();
    await post(many);
    await expect(editor.button("Show the latest")).toBeVisible();
    await page.mouse.wheel(0, 15_000);
    await expect(page.getByText("2,001 rows · 2 columns")).toBeVisible();
    await post(many);
    await expect(about).toContainText("3,001");
    await expect(page.getByText("2,001 rows · 2 columns")).toBeVisible();
    expect((await editor.rows())[1]).toMatch(/^1[4-6]\d\d,/);
    await editor.button("Show the latest").click();
    await expect(page.getByText("3,001 rows · 2 columns")).toBeVisible();
  });

  await test.step("the project's graph leads on to the table that it feeds", async () => {
    await page.getByRole("link", { name: "shop" }).click();
    await scan(page, "the overview");
    await page.getByLabel("Graph of the project").getByRole("link", { name: "counted table" }).click();
    await editor.expectRows("n", "3001");
  });

  await test.step("a writer's failure shows on the table's page and in its own", async () => {
    project.write({ "pipes/total.yaml": counting(", tests: [{name: few, fail_when: n > 9}]") });
    await expect(region(page, "Filled by")).toContainText("test few fails");
    await region(page, "Filled by").getByRole("link").click();
    await expect(editor.results).toContainText("The server could not update counted");
    await expect(editor.node("clicks")).toContainText("table");
  });
});
