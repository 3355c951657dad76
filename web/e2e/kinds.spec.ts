import { expect, test } from "./fixture";
import { cases } from "./kinds";
import { template } from "./shop";

const pipe = "nodes:\n  - input:\n      sql: SELECT 1\n";

// The kinds share a few pages, since opening one takes longer than filling a form.
for (const group of [0, 1, 2].map((n) => Object.keys(cases).filter((_, i) => i % 3 === n))) {
  test(`forms give the right rows: ${group.join(", ")}`, async ({ editor, project }) => {
    await editor.open(pipe, { "templates/big.yaml": template });
    for (const kind of group) {
      const { from = "SELECT * FROM orders", steps, rows, file } = cases[kind];
      await test.step(kind, async () => {
        await editor.select("input");
        await editor.type("SQL", from);
        await editor.add(kind);
        await editor.fill(steps);
        await (kind === "Sort" ? editor.expectRows(...rows) : editor.expectRowsInAnyOrder(...rows));
        await editor.checked();
        await expect(editor.verdict).toHaveText("No problems");
        if (file) {
          await editor.run.click();
          await expect(editor.log).toContainText("Finished");
          expect(project.read("out/all.csv")).toBe(file);
          await editor.tab("Data").click();
        }
        await editor.button("Delete").click();
        await editor.expectSelected("pipes/sales.yaml");
      });
    }
  });
}

test("every kind in the palette has a case above", async ({ editor }) => {
  await editor.open(pipe);
  await editor.button("Add node").click();
  const kinds = editor.dialog.getByRole("group", { name: "Add a node" }).getByRole("option");
  await expect(kinds).toHaveText(Object.keys(cases).flatMap((kind) => (kind === "big" ? [] : new RegExp(`^${kind}`))));
});
