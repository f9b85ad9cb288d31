// The preview page on a phone.
import assert from "node:assert/strict";
import {
  assertReads, browser, chosen, cornerOf, drawn, open, PHONE, preview, previewSamples, save, square,
  STILL, test, textOf,
} from "./preview_support.js";

previewSamples();

// Each step has the places of the fingers.
async function gesture(page, ...steps) {
  const session = await page.context().newCDPSession(page);
  for (const [at, fingers] of [...steps, []].entries()) {
    const type = !at ? "touchStart" : fingers.length ? "touchMove" : "touchEnd";
    const touchPoints = fingers.map(([x, y], id) => ({ x, y, id }));
    await session.send("Input.dispatchTouchEvent", { type, touchPoints });
    await drawn(page);
  }
}

await test("a tap reads a pixel, until a tap beside the picture", async (t) => {
  const page = await open(t, "all.html", `${STILL}&frame=2`, PHONE);
  const { x, y } = await cornerOf(page);
  await page.touchscreen.tap(x + 24, y + 27);
  assertReads(await textOf(page, "#probe"), 2, 24, 27);
  await page.tap("#forward");
  assertReads(await textOf(page, "#probe"), 3, 24, 27);
  await page.touchscreen.tap(x - 30, y);
  assert.equal(await textOf(page, "#probe"), "");
});

await test("a pinch zooms about the fingers, and a drag pans", async (t) => {
  const page = await open(t, "all.html", `${STILL}&frame=2`, PHONE);
  const corner = await cornerOf(page);
  const [x, y] = [corner.x + 20, corner.y + 30];
  const apart = (half) => [[x - half, y], [x + half, y]];
  await gesture(page, apart(30), apart(70), apart(120));
  assert.deepEqual([await textOf(page, "#zoom"), await textOf(page, "#probe")], ["400%", ""]);
  await page.touchscreen.tap(x + 2, y + 2);
  assertReads(await textOf(page, "#probe"), 2, 20, 30);
  await gesture(page, [[x, y]], [[x + 20, y]], [[x + 40, y - 20]]);
  await page.touchscreen.tap(x + 2, y + 2);
  assertReads(await textOf(page, "#probe"), 2, 10, 35);
  assert.equal(await page.evaluate("visualViewport.scale"), 1);
});

await test("the filter shows for as long as it filters", async (t) => {
  const page = await open(t, "all.html");
  await page.fill("#filter", "glo");
  await page.setViewportSize(PHONE.viewport);
  assert.ok(await page.isVisible("#filter"));
  assert.deepEqual(await page.locator("#sources button:visible").allInnerTexts(), ["glow"]);
  await page.fill("#filter", "none such");
  assert.ok(await page.isVisible("#no-match"));
  await page.fill("#filter", "");
  await page.click("#sources [value='squares.json']");
  assert.equal(await chosen(page, "sources"), "squares.json");
});

await test("no label or control covers another, or leaves the screen", async (t) => {
  const name = "a-name-that-goes-on-".repeat(4);
  const variants = { "first": { color: "red" }, [name]: { color: "blue" } };
  save("long.json", { ...square({}), size: [100, 100], frames: 3, name, description: name, variants });
  preview("long.json", "glow.json", "-o", "long.html", "--maps", "motion,six-way,normal,depth");
  const page = await open(t, "long.html", "playing=false", PHONE);
  await drawn(page);
  await page.tap("#view");
  const parts = "#filter, #sources, #title, #tools > *, #clips, #maps > *, #view, #facts, #probe, footer > *";
  for (const [width, height] of [[320, 640], [390, 700], [560, 700], [719, 500], [720, 500], [844, 390]]) {
    await page.setViewportSize({ width, height });
    assert.match(await textOf(page, "#probe"), /premultiplied/);
    const boxes = await page.locator(parts).evaluateAll((elements) => elements.map((element) => ({
      ...element.getBoundingClientRect().toJSON(),
      name: `${element.id || element.className} at ${innerWidth}`,
      isCut: element.matches("#facts, #probe") && element.scrollWidth > element.clientWidth,
    })));
    for (const [at, a] of boxes.entries()) {
      assert.ok(a.width > 0 && a.left >= 0 && a.right <= width && a.bottom <= height, a.name);
      assert.ok(!a.isCut || width >= 720, `${a.name} is cut short`);
      for (const b of boxes.slice(0, at))
        assert.ok(a.left >= b.right || b.left >= a.right || a.top >= b.bottom || b.top >= a.bottom,
          `${a.name} covers ${b.name}`);
    }
  }
});

await browser.close();
