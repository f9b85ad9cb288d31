// The preview page's keys, when a control has the focus.
import assert from "node:assert/strict";
import {
  browser, chosen, isPlaying, open, previewSamples, test, textOf,
} from "./preview_support.js";

previewSamples();

const SQUARES = "playing=false&source=squares.json";
const focused = (page) => page.evaluate("document.activeElement.id || document.activeElement.value");

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

await test("Space presses the button that has the focus, once", async (t) => {
  const page = await open(t, "all.html", SQUARES);
  await page.focus("#forward");
  await press(page, "Space");
  assert.deepEqual([await textOf(page, "#number"), await isPlaying(page)], ["1", false]);
  await press(page, "Shift+Tab", "Space");
  assert.deepEqual([await focused(page), await isPlaying(page)], ["play", true]);
});

await test("Space plays after any control was clicked", async (t) => {
  const page = await open(t, "all.html", SQUARES);
  for (const control of ["#forward", "#backdrops [value=dark]", "#clips [value=green]", "#scrub", "#in"]) {
    await page.click(control);
    await press(page, "Space");
    assert.ok(await isPlaying(page), control);
    await press(page, "Space");
  }
  await page.click("#help");
  await press(page, "Escape", "Space");
  assert.ok(await isPlaying(page));
  assert.ok(await page.isHidden("#keys"));
});

await test("the arrows move within a group, and Tab leaves it", async (t) => {
  const page = await open(t, "all.html", SQUARES);
  await page.focus("#backdrops [value=checker]");
  await press(page, "ArrowRight", "ArrowDown");
  assert.deepEqual([await chosen(page, "backdrops"), await focused(page)], ["light", "light"]);
  assert.deepEqual([await textOf(page, "#number"), await chosen(page, "clips")], ["0", "red"]);
  await press(page, "Home", "Tab");
  assert.deepEqual([await chosen(page, "backdrops"), await focused(page)], ["checker", "out"]);
  await page.focus("#sources [aria-pressed=true]");
  await press(page, "ArrowDown");
  assert.deepEqual([await chosen(page, "sources"), await focused(page)], ["glow.json", "glow.json"]);
});

await test("the arrows step the timeline by one frame, and pick one speed after another", async (t) => {
  const page = await open(t, "all.html", SQUARES);
  await page.focus("#scrub");
  await press(page, "ArrowRight", "ArrowUp", "ArrowUp", "ArrowDown");
  assert.deepEqual([await textOf(page, "#number"), await chosen(page, "clips")], ["2", "red"]);
  await press(page, "Tab", "ArrowUp", "ArrowUp", "b");
  assert.deepEqual([await page.inputValue("#speed"), await focused(page)], ["0.25", "speed"]);
  assert.deepEqual([await chosen(page, "clips"), await chosen(page, "backdrops")], ["red", "dark"]);
  await press(page, "Escape", "ArrowDown");
  assert.equal(await chosen(page, "clips"), "green");
});

await test("the filter takes text, picks among its matches, and is left by Escape", async (t) => {
  const page = await open(t, "all.html", SQUARES);
  await press(page, "/", "Space", "o", "ArrowLeft", "ArrowUp");
  assert.deepEqual([await page.inputValue("#filter"), await isPlaying(page)], [" o", false]);
  await page.fill("#filter", "squ");
  await press(page, "ArrowDown");
  assert.equal(await chosen(page, "sources"), "squares.json");
  await press(page, "Escape");
  assert.deepEqual([await page.inputValue("#filter"), await focused(page)], ["", "filter"]);
  assert.equal(await page.locator("#sources button:visible").count(), 3);
  await press(page, "Escape", "Space");
  assert.ok(await isPlaying(page));
  await press(page, "/", "g", "Enter", "s");
  assert.deepEqual([await chosen(page, "sources"), await chosen(page, "modes")], ["glow.json", "sheet"]);
});

await test("Escape closes the help, and then dismisses a notice", async (t) => {
  const page = await open(t, "all.html", `${SQUARES}&zoom=no`);
  await press(page, "?", "ArrowRight");
  assert.ok(await page.isVisible("#keys"));
  await press(page, "Escape");
  assert.ok(await page.isHidden("#keys"));
  assert.deepEqual([await textOf(page, "#number"), await page.locator(".notice").count()], ["0", 1]);
  await press(page, "Escape");
  assert.equal(await page.locator(".notice").count(), 0);
});

await browser.close();
