// The preview page reads the pixel under the mouse.
import assert from "node:assert/strict";
import {
  assertReads, browser, cornerOf, open, preview, previewSamples, STILL, test, textOf,
} from "./preview_support.js";
import { clip } from "./support.js";

previewSamples();

// The comet passes over this pixel.
const [X, Y] = [24, 27];

async function hover(page, x, y) {
  const corner = await cornerOf(page);
  await page.mouse.move(corner.x + x, corner.y + y);
}

await test("follows each step", async (t) => {
  const page = await open(t, "all.html", STILL);
  await hover(page, X, Y);
  for (let number = 0; number < clip.frames; number++) {
    assertReads(await textOf(page, "#probe"), number, X, Y);
    await page.keyboard.press("ArrowRight");
  }
});

await test("follows the frames as they play", async (t) => {
  const page = await open(t, "all.html", STILL);
  await hover(page, X, Y);
  await page.keyboard.press("Space");
  const readings = await page.evaluate(() => new Promise((done) => {
    const seen = new Map();
    const text = (id) => document.getElementById(id).textContent;
    new MutationObserver(() => {
      seen.set(text("number"), text("probe"));
      if (new Set(seen.values()).size > 2) done([...seen]);
    }).observe(document.getElementById("number"), { childList: true });
  }));
  for (const [number, text] of readings) assertReads(text, number, X, Y);
});

await test("follows a zoom, and goes with the mouse", async (t) => {
  const page = await open(t, "all.html", `${STILL}&frame=3`);
  await hover(page, X, 28);
  await page.keyboard.press("+");
  assertReads(await textOf(page, "#probe"), 3, (X + clip.width / 2) / 2, (28 + clip.height / 2) / 2);
  await page.hover("#title");
  assert.equal(await textOf(page, "#probe"), "");
});

await test("reads clear outside the trimmed box, and nothing outside the frame", async (t) => {
  const page = await open(t, "all.html", STILL);
  await hover(page, clip.width - 1, 0);
  assert.equal(await textOf(page, "#probe"), "63, 0 \u00B7 premultiplied 0 0 0 0 \u00B7 trimmed");
  await hover(page, clip.width, 0);
  assert.equal(await textOf(page, "#probe"), "");
});

await test("reads the numbered frame while it is blended and lit, and no map that was trimmed", async (t) => {
  preview("comet.json", "-o", "maps.html", "--maps", "motion,normal");
  const page = await open(t, "maps.html", `${STILL}&frame=3.5&view=lit`);
  await hover(page, X, Y);
  assertReads(await textOf(page, "#probe"), 3, X, Y);
  await hover(page, 0, 0);
  await page.keyboard.press("v");
  assert.equal(await textOf(page, "#probe"), "0, 0 \u00B7 trimmed");
});

await browser.close();
