import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { shop } from "./shop";

const exact = { exact: true };
const startsWith = (text) => new RegExp(`^${text.replace(/[^\p{L}\d\s]/gu, "\\$&")}`);

/** The editor in one browser tab, in the words of its user. */
export class Editor {
  constructor(page, project) {
    Object.assign(this, { page, project });
    this.canvas = page.getByRole("region", { name: "Canvas" });
    this.inspector = page.getByRole("region", { name: "Inspector" });
    this.summary = page.getByRole("complementary", { name: "Summary" });
    this.results = page.getByRole("region", { name: "Results" });
    this.dialog = page.getByRole("dialog");
    this.run = this.button("Run", page.getByRole("banner"));
    this.verdict = page.getByRole("banner").getByRole("status");
    this.unsaved = page.getByRole("banner").getByText("Unsaved", exact);
    this.yaml = page.getByRole("textbox", { name: "YAML", exact: true });
    this.log = page.getByRole("log").getByRole("article");
  }

  /** Serves the project, signs in by the printed link, and goes to a page. */
  async start(files = {}, path = "/") {
    this.project.write(files);
    const link = new URL(await this.project.serve());
    link.pathname = path;
    await this.page.goto(link.href);
  }

  /** Opens a pipe named sales, in the shop. */
  async open(yaml, files = {}) {
    await this.start({ ...shop, "pipes/sales.yaml": yaml, ...files }, "/pipes/sales");
    await this.checked();
  }

  /** Starts another server, and comes back to the same view. */
  async restart() {
    const { pathname, searchParams } = new URL(this.page.url());
    await this.page.goto("about:blank");
    await this.project.stop();
    await this.start();
    await this.page.goto(`${this.project.link.origin}${pathname}?${searchParams}`);
  }

  async rename(name) {
    await this.button("Rename").click();
    await this.answer("Rename", name);
    await this.expectSelected(name);
  }

  async checked() {
    await expect(this.verdict).toHaveAttribute("aria-busy", "false");
  }

  button = (name, within = this.page) => within.getByRole("button", { name, exact: true });
  tab = (name) => this.results.getByRole("tab", { name });
  node = (name) => this.canvas.getByRole("group", { name: startsWith(`${name}, `) });
  edge = (from, to) => this.canvas.getByLabel(`${from} into ${to}`, exact);
  field = (name) => this.inspector.getByLabel(name, exact);

  async select(name) {
    await this.node(name).click();
    await this.expectSelected(name);
  }

  async deselect() {
    await this.canvas.locator(".react-flow__node").first().press("Escape");
  }

  async expectSelected(name) {
    await expect(this.inspector.getByRole("heading", { level: 2 })).toHaveText(name);
  }

  async expectTab(name) {
    await expect(this.tab(name)).toHaveAttribute("aria-selected", "true");
  }

  /** Chooses from the palette that is open. */
  async choose(entry) {
    await this.dialog
      .getByRole("option")
      .filter({ has: this.page.getByText(entry, exact) })
      .click();
  }

  /** Adds a node after the selected one. */
  async add(kind) {
    const heading = this.inspector.getByRole("heading", { level: 2 });
    const before = await heading.textContent();
    await this.button("Add node").click();
    await this.choose(kind);
    await expect(heading).not.toHaveText(before);
  }

  async menu(menu, item) {
    await this.button(menu).click();
    await this.page.getByRole("menuitem", { name: item }).click();
  }

  /** Picks from the list that a field offers. */
  async pick(field, option) {
    await this.field(field).click();
    await this.inspector.getByRole("listbox").getByText(option, exact).click();
  }

  /** Replaces the text of a field or a code editor, as a paste would. */
  async type(field, text) {
    await (typeof field === "string" ? this.field(field) : field).press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  /** Fills a form. A step is "VERB FIELD" or "VERB FIELD = VALUE", and a bar or a new line comes between two. */
  async fill(steps) {
    const verbs = {
      type: (field, text) => this.type(field, text),
      enter: (field, text) => this.type(field, text).then(() => this.page.keyboard.press("Enter")),
      pick: (field, option) => this.pick(field, option),
      choose: (field, label) => this.field(field).selectOption({ label }),
      check: (field) => this.field(field).check(),
      click: (name) => this.button(name, this.inspector).click(),
    };
    for (const step of steps.split(/ \| |\n */)) {
      const [, verb, field, value] = /^(\w+) (.*?)(?: = (.*))?$/.exec(step);
      await verbs[verb](field, value);
    }
  }

  async answer(action, name) {
    if (name) await this.dialog.getByLabel("Name", exact).fill(name);
    await this.button(action, this.dialog).click();
  }

  async save() {
    await this.page.keyboard.press("ControlOrMeta+s");
    await expect(this.button("Save")).toBeDisabled();
  }

  /** The grid's column names and then its rows, each as one line with commas. */
  rows() {
    const rows = this.page.getByRole("region", { name: "Rows" }).getByRole("row");
    return rows.evaluateAll((all) =>
      all.map((row, i) =>
        [...row.children]
          .slice(1)
          .map((cell) => (i === 0 ? cell.querySelector("span") : cell).textContent)
          .join(),
      ),
    );
  }

  async expectRows(...lines) {
    await expect.poll(() => this.rows(), { intervals: [50] }).toEqual(lines);
  }

  /** For the results that promise no order. */
  async expectRowsInAnyOrder(...lines) {
    const sorted = ([head, ...rest]) => [head, ...rest.sort()];
    await expect.poll(async () => sorted(await this.rows()), { intervals: [50] }).toEqual(sorted(lines));
  }

  async drop(name, text) {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, text]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], name));
        return transfer;
      },
      [name, text],
    );
    const main = this.page.getByRole("main");
    await main.dispatchEvent("dragover", { dataTransfer });
    await expect(this.page.getByText("Drop to add to data/")).toBeVisible();
    await main.dispatchEvent("drop", { dataTransfer });
  }

  async download(start) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), start()]);
    return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
  }
}
