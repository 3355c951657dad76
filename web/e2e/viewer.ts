import { test as base, expect } from "./fixture";

const exact = { exact: true };

export const test = base.extend({ viewer: ({ editor }, use) => use(new Viewer(editor)) });

/** Has `penstock demo` make and serve the project, and opens the link that it prints. */
export async function startDemo({ page, project }) {
  project.remove("penstock.yaml");
  await page.goto((await project.serve(["demo", project.folder])).href);
}

/** The Viewer, in the words of its user. Filters and fields are numbered from 1. */
class Viewer {
  constructor(editor) {
    const { page } = editor;
    Object.assign(this, { editor, page });
    this.settings = page.getByRole("form", { name: "Settings" });
    this.source = page.getByRole("combobox", { name: "Source", exact: true });
    this.view = page.getByRole("combobox", { name: "View", exact: true });
    this.scope = page.getByRole("status", { name: "Scope of the table" });
    this.chartScope = page.getByRole("status", { name: "Scope of the chart" });
    this.chart = page.getByRole("region", { name: "Chart" });
    this.picture = this.chart.locator("[data-chart]").getByRole("img").first();
    this.list = page.getByRole("listbox", { name: /^Values of / });
  }

  input = (label) => this.settings.getByLabel(label, exact);
  item = (name) => this.settings.getByRole("group", { name, exact: true });
  click = (name) => this.editor.button(name).click();
  apply = () => this.click("Apply");
  go = (name) => this.page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name }).click();
  export = (format) => this.editor.download(() => this.click(`Export ${format}`));

  async open(source, files) {
    await this.editor.start(files, "/viewer");
    await this.source.selectOption(source);
  }

  /** Sets a filter, after adding it if need be. */
  async filter(number, column, operator, ...values) {
    await expect(this.settings).toBeVisible();
    if ((await this.item(`Filter ${number}`).count()) === 0) await this.click("Add a filter");
    await this.input(`Column of filter ${number}`).selectOption(column);
    await this.input(`Operator of filter ${number}`).selectOption({ label: operator });
    const labels = values.length === 2 ? ["From value", "To value"] : ["Value"];
    for (const [i, value] of values.entries()) await this.input(`${labels[i]} of filter ${number}`).fill(value);
  }

  async addField(number, name, expression) {
    await this.click("Add a computed field");
    await this.input(`Name of field ${number}`).fill(name);
    await this.editor.type(this.input(`Expression of field ${number}`), expression);
    await this.page.keyboard.press("Escape"); // the completions would cover what is below
  }

  /** Turns the pivot on, and adds columns to its Rows, Columns and Values. */
  async pivot(roles, aggregate = "sum") {
    await this.settings.getByRole("switch", { name: "Pivot" }).check();
    for (const [role, names] of Object.entries(roles)) {
      for (const name of names) {
        await this.click(`Add to ${role}`);
        await this.page.getByRole("menuitem").getByText(name, exact).click();
        await expect(this.editor.button(`Add to ${role}`)).toBeFocused();
      }
    }
    await this.input("Pivot function").selectOption(aggregate);
  }

  /** Fills the dialog that saves or moves a view. */
  async shelve(name, folder, action) {
    await this.editor.dialog.getByRole("combobox", { name: "Folder" }).fill(folder);
    await this.editor.answer(action, name);
  }

  async save(name, folder, action = "Save") {
    await this.click("Save view");
    await this.shelve(name, folder, action);
    await expect(this.editor.dialog).toBeHidden();
    await expect(this.page.getByRole("heading", { level: 1 })).toHaveText(name);
  }

  /** The grid draws only the cells in sight, so this compares its top left corner with that of a table. */
  async expectCorner(table) {
    const corner = (rows) => rows.slice(0, 21).map((cells) => cells.slice(0, 9).join());
    const shown = async () => corner((await this.editor.rows()).map((line) => line.split(",")));
    await expect.poll(shown, { intervals: [50] }).toEqual(corner(table));
  }
}
