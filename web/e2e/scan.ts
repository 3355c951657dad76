import AxeBuilder from "@axe-core/playwright";
import { expect } from "./fixture";

/** Scans what is on screen, in both themes. */
export async function scan(page, name) {
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    // A colour that is still fading has no contrast to measure.
    await page.waitForFunction(() => document.getAnimations().every(({ playState }) => playState !== "running"));
    // The other mode opens a second page for each scan, which only frames need.
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
    );
    expect.soft(found, `${name}, ${colorScheme}`).toEqual([]);
  }
}
