// Drives the editor in Chromium for bench/editor.go. Each line of input is a call, and each line of output a figure.
import { execSync } from "node:child_process";
import { createInterface } from "node:readline";
import { chromium } from "@playwright/test";

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
  args: ["--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
const newPage = async () => (await browser.newContext({ viewport: { width: 1440, height: 900 } })).newPage();
let page = await newPage();

const card = (node) => page.locator(`.react-flow__node[data-id="${node}"]`);

/** Runs in the page. It resolves `painted` with the time of the first frame that holds the selector. */
function watchFor([selector, afterBusy, act = "pointerup"]) {
  addEventListener(act, (event) => Object.assign(window, { acted: event.timeStamp }), { capture: true, once: true });
  window.painted = new Promise((resolve) => {
    let waited = !afterBusy;
    const observer = new MutationObserver(() => {
      waited ||= !document.querySelector(selector);
      if (!waited || !document.querySelector(selector)) return;
      observer.disconnect();
      requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve(performance.now());
        port2.postMessage(null);
      });
    });
    observer.observe(document, { subtree: true, childList: true, attributes: true });
  });
}

/** Times an act, from its first event of a type to the painted selector. */
async function time(act, event, selector, afterBusy) {
  await page.evaluate(watchFor, [selector, afterBusy, event]);
  await act();
  return page.evaluate(async () => (await window.painted) - window.acted);
}

const rowsOf = (node) => `[data-rows-of${node ? `="${node}"` : ""}][aria-busy=false] td`;

const picture = "[data-chart][aria-busy=false]";
const viewed = "[aria-label=Results] [aria-busy=false] td";

/** Waits for the count, and so for the engine to be idle, as a user does who reads the rows. */
async function counted() {
  await page.locator("[aria-label=Results] header [role=status]", { hasText: /^[\d,]+ (of|rows?)/ }).waitFor();
  await page.waitForTimeout(500);
}

const calls = {
  async open(link) {
    await page.close();
    page = await newPage();
    page.setDefaultTimeout(120_000);
    await page.addInitScript(watchFor, [".react-flow__node", false]);
    await page.goto(link, { waitUntil: "commit" });
    return page.evaluate(() => window.painted);
  },
  /** Waits for the step cache to be done with a node, as a user does who reads its rows. */
  async rest(node) {
    await card(node)
      .getByLabel(/^(Cached|Too large)/)
      .waitFor();
    await page.waitForTimeout(500);
    return 0;
  },
  async click(node) {
    const { x, y } = await card(node).boundingBox();
    return time(() => page.mouse.click(x + 30, y + 12), "pointerup", rowsOf(node), false);
  },
  /** Types one more digit after some text of the selected node's SQL. */
  async type(node, after, digit) {
    const editor = page.getByRole("textbox", { name: "SQL" });
    await editor.focus();
    await page.keyboard.press("Control+Home");
    const text = (await editor.locator(".cm-line").allTextContents()).join("\n");
    for (let i = 0; i < text.indexOf(after) + after.length; i++) await page.keyboard.press("ArrowRight");
    return time(() => page.keyboard.press(digit), "keydown", rowsOf(node), true);
  },
  async scroll(share) {
    await counted();
    const drag = (frame, to) => frame.scrollTo(0, frame.scrollHeight * to);
    return time(() => page.getByRole("region", { name: "Rows" }).evaluate(drag, Number(share)), "scroll", rowsOf(), true);
  },
  async sort(column) {
    await counted();
    const header = page.getByRole("columnheader", { name: column }).getByRole("button").first();
    const took = await time(() => header.click(), "pointerup", rowsOf(), true);
    await page.getByRole("button", { name: "All rows" }).click();
    return took;
  },
  async search(text) {
    await counted();
    return time(() => page.getByRole("searchbox").fill(text), "input", rowsOf(), true);
  },
  async statistics() {
    await counted();
    await page.getByRole("tab", { name: "Columns" }).click();
    const button = page.getByRole("button", { name: "Compute statistics" });
    await button.waitFor();
    const took = await time(() => button.click(), "pointerup", "[aria-label^=Histogram]", false);
    await page.getByRole("tab", { name: "Data" }).click();
    return took;
  },
  async openChart() {
    await counted();
    return time(() => page.getByRole("tab", { name: "Chart" }).click(), "pointerdown", picture, false);
  },
  async chart(name) {
    await page.waitForTimeout(500);
    return time(() => page.getByRole("combobox", { name: "Saved charts" }).selectOption({ label: name }), "input", picture, true);
  },
  async openViewer(view) {
    await page.goto(new URL(`/viewer?${new URLSearchParams({ view })}`, page.url()).href);
    await page.locator(viewed).first().waitFor();
    return 0;
  },
  async view(name) {
    await page.waitForTimeout(1000);
    return time(() => page.getByLabel("View", { exact: true }).selectOption({ label: name }), "input", viewed, true);
  },
  /** Gives the frames a second while the canvas is scrolled by a wheel, once in every frame. */
  async pan() {
    await page.locator("[data-rows-of]").waitFor();
    await page.waitForTimeout(3000);
    return page.evaluate(async () => {
      const pane = document.querySelector(".react-flow__pane");
      const where = () => document.querySelector(".react-flow__viewport").style.transform;
      const [frames, before] = [240, where()];
      const began = await new Promise(requestAnimationFrame);
      let now = began;
      for (let i = 0; i < frames; i++) {
        pane.dispatchEvent(new WheelEvent("wheel", { deltaY: 25, bubbles: true, cancelable: true, view: window }));
        now = await new Promise(requestAnimationFrame);
      }
      if (where() === before) throw new Error("the canvas did not move");
      return (frames * 1000) / (now - began);
    });
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...args] = JSON.parse(line);
  console.log(await calls[name](...args));
}
await browser.close();
