// The preview page plays its sources' frames.
import assert from "node:assert/strict";
import { PNG } from "pngjs";
import {
  browser, LIGHT, look, middle, open, preview, previewSamples, save, says, showsFrame, square, test,
} from "./preview_support.js";
import { assertShows, awkwardName, clip } from "./support.js";

previewSamples();

await test("steps, scrubs and plays the frames of the sequence", async (t) => {
  const page = await open(t, "all.html", "playing=false&zoom=1&backdrop=light");
  await showsFrame(page, 0);
  await page.keyboard.press("ArrowLeft");
  await showsFrame(page, clip.frames - 1);
  await page.locator("#scrub").fill("5");
  await showsFrame(page, 5);
  await page.click("#forward");
  await showsFrame(page, 6);
  await page.keyboard.press("Space");
  await page.waitForFunction("Number(document.getElementById('number').textContent) < 6");
  await page.keyboard.press("Home");
  await page.keyboard.press("+");
  await says(page, "zoom", "200%");
  const large = await look(page, 2 * clip.width, 2 * clip.height);
  const small = new PNG({ width: clip.width, height: clip.height });
  for (let y = 0; y < clip.height; y++)
    for (let x = 0; x < clip.width; x++) PNG.bitblt(large, small, 2 * x + 1, 2 * y, 1, 1, x, y);
  assertShows(small, 0, { background: LIGHT });
});

await test("adds additive light to the backdrop", async (t) => {
  const page = await open(t, "all.html", "source=glow.json&backdrop=dark");
  assert.deepEqual(await middle(page), [128, 64, 0]);
  await page.keyboard.press("b");
  assert.deepEqual(await middle(page), [255, 255, 240]);
});

await test("picks sources and clips, whose names stay text", async (t) => {
  const hostile = `</script><!--<img src=x onerror="window.hacked=1">${awkwardName}`;
  const variants = { red: { color: "red" }, [hostile]: { color: "#00ff00" } };
  save("named.json", { ...square({}), variants, name: hostile, description: hostile });
  preview("glow.json", "named.json", "-o", "named.html");
  const page = await open(t, "named.html");
  await page.keyboard.press("PageDown");
  assert.deepEqual(await middle(page), [255, 0, 0]);
  await page.keyboard.press("ArrowDown");
  assert.deepEqual(await middle(page), [0, 255, 0]);
  for (const place of ["#title", "#description", "#clips [aria-pressed=true]"])
    assert.equal(await page.locator(place).textContent(), hostile);
  assert.equal(await page.evaluate("window.hacked"), undefined);
});

await test("has no controls for maps that were not asked for", async (t) => {
  const page = await open(t, "all.html", "view=lit&frame=2.5&playing=false&zoom=1&backdrop=light");
  await showsFrame(page, 2);
  assert.ok(await page.locator("#maps").isHidden());
});

await browser.close();
