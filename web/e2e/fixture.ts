import { test as base, expect } from "@playwright/test";
import { Editor } from "./editor";
import { Panel } from "./panel";
import { Project } from "./project";

export { expect };

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  project: async ({}, use) => {
    const project = new Project();
    await use(project);
    await project.close();
  },

  // Every test fails on a page or console error, a breach of the content security policy, or a request to another origin.
  context: async ({ context, project }, use) => {
    const faults = [];
    context.on("weberror", (error) => faults.push(error.error().stack));
    context.on("console", (message) => {
      // The browser itself reports each call that the server refuses.
      if (message.type() === "error" && !message.text().startsWith("Failed to load resource")) faults.push(message.text());
    });
    context.on("request", (request) => {
      if (new URL(request.url()).origin !== project.link.origin) faults.push(`a request to ${request.url()}`);
    });
    await context.exposeFunction("reportViolation", (violation) => faults.push(violation));
    await context.addInitScript(() =>
      addEventListener("securitypolicyviolation", (event) =>
        reportViolation(`${event.violatedDirective} refused ${event.blockedURI} in ${event.sourceFile}`),
      ),
    );
    await use(context);
    expect(faults).toEqual([]);
  },

  editor: ({ page, project }, use) => use(new Editor(page, project)),
  panel: ({ editor }, use) => use(new Panel(editor)),
});
