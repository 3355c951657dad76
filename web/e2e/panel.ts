import { expect } from "@playwright/test";

const exact = { exact: true };

/** The results panel, or the rows on a source's page. */
export class Panel {
  constructor(editor) {
    const { page } = editor;
    Object.assign(this, { editor, page });
    this.header = page.locator("header").filter({ has: editor.button("Download rows") });
    this.badge = this.header.locator(".badge");
    this.counts = this.header.getByRole("status");
    this.dataset = this.header.getByLabel("Dataset");
    this.frame = page.getByRole("region", { name: "Rows" });
    this.grid = page.getByRole("grid");
    this.search = page.getByLabel("Search all columns");
    this.popover = page.getByRole("dialog", { name: "Sample" });
    this.matches = this.popover.getByRole("status");
  }

  button = (name) => this.editor.button(name, this.editor.results);
  chip = (label) => this.editor.button(`Remove ${label}`);
  column = (name) => this.grid.getByRole("columnheader").filter({ has: this.page.getByText(name, exact) });
  cell = (text) => this.grid.getByRole("gridcell").filter({ hasText: new RegExp(`^${text}`) });
  line = (table, name) =>
    this.page
      .getByRole("table", { name: table })
      .getByRole("row")
      .filter({ has: this.page.getByText(name, exact) });

  /** Runs the pipe to its end, and goes back to a tab. */
  async run(ending = "Finished", tab = "Data") {
    await this.editor.tab("Log").click();
    await this.button("Runs from this editor").click();
    const before = await this.editor.log.count();
    await this.page.keyboard.press("ControlOrMeta+Enter");
    await expect(this.editor.log.nth(before).locator("header")).toContainText(ending);
    await this.editor.tab(tab).click();
  }

  /** Opens Sample, and types a filter. */
  async filter(condition, matches = /matching/) {
    if (!(await this.popover.isVisible())) await this.editor.button("Sample").click();
    await this.editor.type(this.popover.getByRole("textbox", { name: "Filter" }), condition);
    await expect(this.matches).toHaveText(matches);
  }

  async finish(action = "Apply") {
    await this.editor.button(action, this.popover).click();
    await expect(this.popover).toBeHidden();
  }

  async describe(what, text) {
    await this.button(`Describe ${what}`).click();
    await this.page.getByLabel(`Description of ${what}`).fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** The rows in sight, each with its number first. */
  numbered() {
    return this.grid
      .locator("tbody tr:not([aria-hidden])")
      .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent).join()));
  }

  async expectTop(...lines) {
    await expect.poll(async () => (await this.numbered()).slice(0, lines.length), { intervals: [50] }).toEqual(lines);
  }

  /** Gives what an act puts on the clipboard. */
  async copied(act) {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await act();
    const read = () => this.page.evaluate(() => navigator.clipboard.readText());
    await expect.poll(read, { intervals: [50] }).not.toBe("");
    return read();
  }

  download = (item) => this.editor.download(() => this.editor.menu("Download rows", item));
}
