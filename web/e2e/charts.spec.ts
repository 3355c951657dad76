import { readFileSync } from "node:fs";
import { expect, test } from "./fixture";
import { scan } from "./scan";
import { sales } from "./shop";

const literal = (text) => new RegExp(text.replace(/[^\p{L}\d\s]/gu, "\\$&"));

/** The Chart tab of a node. Its picture is read as a screen reader hears it. */
async function openChart(editor, node) {
  await editor.select(node);
  await editor.tab("Chart").click();
  const pane = editor.page.getByRole("region", { name: "Chart" });
  const picture = pane.locator("[data-chart] > [role=img]");
  return {
    pane,
    picture,
    scope: pane.getByRole("status", { name: "Scope of the chart" }),
    kind: (name) => editor.button(name, pane).click(),
    says: (text) => expect(picture).toHaveAccessibleName(literal(text)),
    async set(settings) {
      for (const [name, label] of Object.entries(settings)) await pane.getByLabel(name, { exact: true }).selectOption({ label });
    },
  };
}

// 1,200 rows. Each of the eight shops has 150, and each row of shop N has the amount N - 2.
const takings = `nodes:
  - takings:
      sql: |
        SELECT make_date(2025, 1 + i // 400, 1) AS month, 'shop ' || (i % 8 + 1) AS shop, i % 8 - 1 AS amount, 2 AS goal
        FROM range(1200) t(i)
`;

test("each kind draws all the rows, and says what it left out", async ({ editor, page }) => {
  await editor.open(takings);
  const chart = await openChart(editor, "takings");
  await chart.says("Line chart: Sum of amount by month. Jan 2025: 1,000; Feb 2025: 1,000; Mar 2025: 1,000.");
  await expect(chart.scope).toHaveText("All 1,200 rows.");
  await scan(page, "chart");

  const all = "shop 8: 900; shop 7: 750; shop 6: 600; shop 5: 450; shop 4: 300; shop 3: 150";
  const kinds = [
    ["Area", { Series: "shop" }, "Jan 2025, shop 8: 300", "3 of 8 series are not drawn"],
    ["Heatmap", {}, "Jan 2025, shop 8: 300"],
    ["KPI", {}, "Over all rows: 3,000. From Feb 2025 to Mar 2025: 0"],
    ["Gauge", {}, "Gauge: Sum of amount. Over all rows: 3,000"],
    ["Bars", { Series: "None", X: "shop" }, `${all}; shop 2: 0; shop 1: -150.`],
    ["Pie", {}, "shop 4: 300; Other: 150.", /2 categories/],
    ["Treemap", {}, `${all}.`, /2 categories/],
    ["Funnel", {}, `${all}.`, /2 categories/],
    ["Waterfall", {}, "Over all rows: 3,000"],
    ["Bars and line", { "Line function": "Sum", "Line of": "goal" }, "shop 8: 900 and 300"],
    ["Bullet", {}, "shop 1: -150 and 300"],
    ["Scatter", {}, "shop 8: 900 and 300"],
  ];
  for (const [kind, settings, numbers, leftOut = /^All 1,200 rows\.\s*$/] of kinds)
    await test.step(kind, async () => {
      await chart.kind(kind);
      await chart.set(settings);
      await expect(chart.pane.locator("[data-chart]")).toHaveAttribute("data-chart", kind.toLowerCase().replace(" and ", "_"));
      await chart.says(numbers);
      await expect(chart.scope).toContainText(leftOut);
    });

  await chart.kind("Bars");
  await chart.pane.getByLabel("Top").fill("1");
  await expect(chart.scope).toContainText("7 smaller categories of 8 are not drawn.");
  await chart.picture.hover();
  await expect(page.getByRole("tooltip")).toHaveText(/shop 8.*900/);

  await editor.type("SQL", "SELECT 'mill' AS shop, -1 AS amount, 2 AS goal");
  await chart.says("mill: -1.");
  await chart.kind("Pie");
  await expect(chart.pane).toContainText("above zero");
  await expect(chart.picture).toBeHidden();
});

test("a chart is saved for its output, and shown by the export below it", async ({ editor, page, project }) => {
  await editor.open(sales);
  let chart = await openChart(editor, "totals");
  await chart.kind("Pie");
  await chart.set({ Slices: "customer", "Value function": "Sum", "Value of": "total" });
  await editor.button("Save chart").click();
  await editor.answer("Save", "Who pays");
  await expect(chart.pane.getByText("Saved", { exact: true })).toBeVisible();
  expect(JSON.parse(project.read("charts.json"))).toEqual({
    outputs: { "sales.totals": { "Who pays": { kind: "pie", x: "customer", value: { function: "sum", column: "total" } } } },
  });

  await editor.restart();
  chart = await openChart(editor, "file");
  await expect(page.getByLabel("Saved charts")).toHaveValue("Who pays");
  await chart.says("10: 42; 30: 8.");

  await editor.select("totals");
  await editor.type("SQL", "SELECT customer, sum(amount) AS paid FROM paid GROUP BY ALL");
  await expect(chart.pane.getByRole("alert")).toContainText(/"?total"?/);
  await chart.set({ "Value of": "paid" });
  await expect(chart.pane.getByRole("alert")).toBeEmpty();
  await editor.menu("More for this chart", "Delete…");
  await editor.answer("Delete");
  await expect.poll(() => project.read("charts.json") ?? "").not.toContain("Who pays");
});

test("a chart downloads as SVG and PNG, and its labels stay text", async ({ editor, page }) => {
  await editor.open("nodes:\n  - marked: {sql: \"SELECT '<script>x</script>&' AS name, 1234.5 AS amount\"}\n");
  const chart = await openChart(editor, "marked");
  await chart.says("<script>x</script>&: 1,234.5");
  const svg = await editor.download(() => editor.menu("Download chart", "SVG"));
  expect(svg.name).toBe("Sum of amount by name.svg");
  const texts = await page.evaluate(
    (text) => {
      const image = new DOMParser().parseFromString(text, "image/svg+xml");
      return [...image.querySelectorAll("text, script, parsererror")].map((part) => `${part.tagName} ${part.textContent}`);
    },
    svg.text.replaceAll(/ style="[^"]*"/g, ""),
  );
  expect(texts).toEqual(expect.arrayContaining(["text <script>x</script>&", "text Sum of amount by name", "text 1 row."]));
  expect(texts.filter((text) => !text.startsWith("text "))).toEqual([]);

  const [png] = await Promise.all([page.waitForEvent("download"), editor.menu("Download chart", "PNG")]);
  const bytes = readFileSync(await png.path());
  expect(bytes.toString("latin1", 1, 4)).toBe("PNG");
  expect(bytes.readUInt32BE(16)).toBe(2 * Number(/ width="(\d+)"/.exec(svg.text)[1]));
});

test("a hand-written spec gets every row up to 5,000, and loads and runs nothing", async ({ editor, page }) => {
  const counted = { mark: "text", encoding: { text: { aggregate: "count", format: "," } } };
  await editor.open("nodes:\n  - many: {sql: FROM range(5000)}\n", {
    "charts.json": JSON.stringify({ outputs: { "sales.many": { Count: { spec: counted } } } }),
  });
  const requested = [];
  page.on("request", (request) => requested.push(request.url()));
  const chart = await openChart(editor, "many");
  const drawn = async () => (await editor.download(() => editor.menu("Download chart", "SVG"))).text;
  expect(await drawn()).toContain(">5,000<");
  await scan(page, "spec");

  const write = (spec) => editor.type(page.getByRole("textbox", { name: "Vega-Lite spec" }), JSON.stringify(spec));
  const alerts = chart.pane.getByRole("alert");
  await write({ layer: [{ ...counted, data: { url: "/elsewhere" } }] });
  await expect(alerts.first()).toContainText("url");
  await write({ ...counted, transform: [{ calculate: "eval('location.hash = 1')", as: "x" }] });
  await expect(alerts.last()).toContainText("eval");
  await write({ ...counted, description: "Painted", mark: { type: "text", fill: { expr: "'u' + 'rl(/elsewhere)'" } } });
  await chart.says("Painted");
  expect(await drawn()).not.toContain("elsewhere");
  expect(requested.filter((url) => url.includes("elsewhere"))).toEqual([]);

  await editor.type("SQL", "FROM range(5001)");
  await expect(alerts.first()).toContainText("5,000");
});

test("a chart warns of what is doubtful in its rows", async ({ editor }) => {
  await editor.open("nodes:\n  - all: {sql: FROM tills}\n", { "data/tills.csv": "till,amount\nA,1\nB,2\nC,4\nTotal,7\n" });
  const chart = await openChart(editor, "all");
  await chart.says("Total: 7");
  await expect(chart.pane).toContainText(/tills.csv.*looks like a total/);
});
