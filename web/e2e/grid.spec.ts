import { expect, test } from "./fixture";

const size = 120_000;
const many = `nodes:
  - many:
      sql: SELECT range AS n, range % 3 AS third, 'Row ' || range AS name FROM range(${size})
`;
const line = (n) => `${n + 1},${n},${n % 3},Row ${n}`;

test("paging goes deep, and a row keeps its number under any sample", async ({ editor, panel, page }) => {
  await editor.open(many);
  await expect(panel.counts).toHaveText("120,000 rows · 3 columns");
  const scrollTo = (row) => panel.frame.evaluate((frame, top) => frame.scrollTo(0, top), row * 24);

  await test.step("no row is repeated or missing, also among equal keys", async () => {
    await panel.column("third").click();
    await panel.expectTop(line(0), line(3));
    await expect(panel.counts).toHaveText("120,000 rows · 3 columns");
    const sorted = (place) => line((place % (size / 3)) * 3 + Math.floor(place / (size / 3)));
    for (const top of [95, 79_895, 79_995, 80_095, 39_995, 119_895]) {
      await scrollTo(top);
      await panel.expectTop(...Array.from({ length: 9 }, (_, i) => sorted(top + i)));
    }
    await panel.chip("third ascending").click();
    await panel.expectTop(line(0), line(1));
  });

  await test.step("rows far down stay in sight when a run makes them valid", async () => {
    await scrollTo(70_000);
    await panel.expectTop(line(70_000));
    await panel.button("Run").click();
    await expect(panel.badge).toHaveText("Valid");
    await panel.expectTop(line(70_000));
    await panel.cell("Row 70002").click();
    await page.keyboard.press("ControlOrMeta+End");
    await expect(panel.cell("Row 119999")).toHaveAttribute("aria-selected", "true");
  });

  await test.step("sort, search and filter cover all rows", async () => {
    await panel.column("third").click();
    await expect(panel.column("third")).toHaveAttribute("aria-sort", "ascending");
    await panel.column("third").click();
    await expect(panel.column("third")).toHaveAttribute("aria-sort", "descending");
    await panel.column("name").click({ modifiers: ["Shift"] });
    await panel.expectTop(line(100_001), line(100_004));
    await panel.search.fill("ROW 11999");
    await expect(panel.counts).toHaveText("11 of 120,000 rows · 3 columns");
    await panel.expectTop(line(11_999), line(119_990));
    await panel.search.fill("absent");
    await expect(editor.results).toContainText("No row matches the search.");
    await panel.search.fill("");
    await panel.button("All rows").click();
    await panel.filter("n % 1000 = 7", "120 matching rows");
    await panel.finish();
    await panel.expectTop(line(7), line(1007));
  });

  await test.step("a seed gives the same rows", async () => {
    const draw = async (seed) => {
      const before = await panel.numbered();
      await panel.button("Sample").click();
      await panel.popover.getByLabel("Rows").selectOption("random");
      await panel.popover.getByLabel("How many").fill("5");
      await panel.popover.getByLabel("Seed").fill(seed);
      await panel.finish();
      await expect(panel.chip(`5 at random, seed ${seed}`)).toBeVisible();
      await expect.poll(() => panel.numbered()).not.toEqual(before);
      return panel.numbered();
    };
    const drawn = await draw("7");
    expect(drawn).toHaveLength(5);
    expect(drawn).toEqual(drawn.map((row) => line(Number(row.split(",")[1]))));
    await draw("8");
    expect(await draw("7")).toEqual(drawn);
  });
});

const values = `nodes:
  - values:
      sql: |
        SELECT * FROM (VALUES
          (9223372036854775807, 12345678901234567890.123456789012345678, repeat('ab', 5000) || 'end', {'k': [1, 2]}),
          (-9007199254740993, 0.1, '', NULL)) t(big, exact, long, nested)
`;

test("values keep every digit, and are copied and opened in full", async ({ editor, panel, page }) => {
  await editor.open(values);
  const [big, exact] = ["9223372036854775807", "12345678901234567890.123456789012345678"];
  const press = (...keys) => keys.reduce((before, key) => before.then(() => page.keyboard.press(key)), Promise.resolve());
  await expect(panel.cell(exact)).toHaveText(exact);
  await panel.cell(big).click();
  expect(await panel.copied(() => press("ControlOrMeta+c"))).toBe(big);
  const block = await panel.copied(() => press("Shift+ArrowDown", "Shift+ArrowRight", "ControlOrMeta+Shift+c"));
  expect(block.trimEnd().split(/\r?\n/)).toEqual(["big\texact", `${big}\t${exact}`, "-9007199254740993\t0.100000000000000000"]);

  const whole = `${"ab".repeat(5000)}end`;
  await panel.cell(big).click();
  expect(await panel.copied(() => press("ArrowRight", "ArrowRight", "ControlOrMeta+c"))).toBe(whole);
  await press("Enter");
  await expect(editor.dialog.getByRole("region", { name: "Value" })).toHaveText(whole);
  await expect(editor.dialog).toContainText("Row 1 · 10,003 characters");
  await press("Escape");
  await expect(panel.grid).toBeFocused();
  await press("End", "Enter");
  await expect(editor.dialog.getByRole("region", { name: "Value" })).toHaveText(/^\{\n +['"]?k['"]?: \[\s*1,\s+2\s*\]\n\}$/);
  await press("Escape");
  await expect(panel.grid).toBeFocused();

  await press("Home", "ArrowUp", "Enter");
  await expect.poll(async () => (await panel.numbered())[0]).toMatch(/^2,-9007199254740993,0.100000000000000000,empty/);
  const width = async () => (await panel.column("big").boundingBox()).width;
  const { x, y, width: first } = await panel.column("big").boundingBox();
  await page.mouse.move(x + first - 3, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + first + 57, y + 10);
  await page.mouse.up();
  await expect.poll(width).toBe(first + 60);
  await press("Alt+ArrowLeft");
  await expect.poll(width).toBe(first + 44);
  await press("Alt+Enter");
  await expect.poll(width).toBeLessThan(first + 20);
});
