// The preview page shows the sheet that `bake` writes.
import assert from "node:assert/strict";
import {
  browser, cornerOf, look, open, preview, previewSamples, says, showsFrame, STILL, test, textOf,
} from "./preview_support.js";
import { bake, read } from "./support.js";

previewSamples();

await test("shows the document's own sheet, and a click on a box picks its frame", async (t) => {
  const page = await open(t, "all.html", "playing=false");
  await page.keyboard.press("s");
  await page.keyboard.press("1");
  await says(page, "facts", "2 pages");
  const pages = ["paged", "paged.page1"].map((name) => JSON.parse(read(`${name}.sheet.json`)));
  const [first, second] = pages.map(({ meta }) => meta.size);
  const width = Math.max(first.w, second.w) + 32 + second.w;
  const height = Math.max(first.h, second.h);
  const { x, y, w, h } = pages[0].frames.comet_0003.frame;
  const view = await page.locator("#view").boundingBox();
  const position = {
    x: (view.width - width) / 2 + x + w / 2,
    y: (view.height - height) / 2 + y + h / 2,
  };
  await page.locator("#view").click({ position });
  await says(page, "number", /^3$/);
  const shown = await look(page, width + 8, height + 8);
  const at = 4 * ((4 + y + (h >> 1)) * shown.width + 4 + x - 1);
  assert.deepEqual([...shown.data.subarray(at, at + 3)], [255, 166, 61]);
});

const metadata = (stem) => JSON.parse(read(`${stem}.sheet.json`));

for (const [name, output] of Object.entries({
  "density": { density: 2 },
  "nine_slice": { layout: "packed", nine_slice: [4, 4, 4, 4] },
  "size": { size: [40, 30] },
  "frames": { frames: 5 },
  "blocks of DDS": { path: "own.dds", size: [42, 30], padding: 1 },
  "blocks of KTX": { path: "own.ktx", astc_block: "10x10", layout: "packed", frames: 3 },
})) {
  await test(`has the size that the output gets from its ${name}`, async (t) => {
    bake([{ path: "own.png", ...output }]);
    preview("comet.json", "-o", "own.html");
    const { frames, meta: { size } } = metadata("own");
    const page = await open(t, "own.html", `${STILL}&mode=sheet`, { viewport: { width: 800, height: 700 } });
    assert.match(await textOf(page, "#facts"), new RegExp(`^${size.w} . ${size.h} `));
    const last = Object.keys(frames).length - 1;
    const { x, y } = Object.values(frames)[last].frame;
    const corner = await cornerOf(page, size.w, size.h);
    await page.mouse.click(corner.x + x, corner.y + y);
    assert.equal(await textOf(page, "#number"), String(last));
  });
}

await test("drops the blank frames that trim_blank drops, and keeps the document's times", async (t) => {
  bake([{ path: "own.png", trim_blank: true }], { loop: false, start: 0.5, frames: 6 });
  preview("comet.json", "-o", "own.html");
  const page = await open(t, "own.html", STILL);
  await showsFrame(page, 0, 7);
  assert.equal(await textOf(page, "#readout"), `0 / 4 \u00B7 ${(7 / 12).toFixed(2)} s`);
});

await test("gives frames that are spaced by motion their own durations", async (t) => {
  bake([{ path: "own.png", spacing: "motion", frames: 5 }]);
  preview("comet.json", "-o", "own.html");
  const durations = Object.values(metadata("own").frames).map(({ duration }) => duration);
  assert.ok(new Set(durations).size > 1);
  const page = await open(t, "own.html", STILL);
  let start = 0;
  for (const duration of durations) {
    const [, seconds] = (await textOf(page, "#time")).match(/([\d.]+) s/);
    assert.ok(Math.abs(seconds - start / 1000) < 0.007, `${seconds} s, not ${start} ms`);
    start += duration;
    await page.keyboard.press("ArrowRight");
  }
});

await test("gives each clip a sheet of its own if the path has {clip}", async (t) => {
  const layers = [{ effect: "shape", params: { kind: "rect" } }];
  const variants = { wide: { kind: "rect" }, round: { kind: "ellipse" } };
  bake([{ path: "own-{clip}.png" }], { layers, variants, frames: 2 });
  preview("comet.json", "-o", "own.html");
  const { size } = metadata("own-round").meta;
  const page = await open(t, "own.html", `${STILL}&mode=sheet&clip=round`);
  assert.match(await textOf(page, "#facts"), new RegExp(`^${size.w} . ${size.h} `));
  const corner = await cornerOf(page, size.w, size.h);
  await page.mouse.move(corner.x + 1, corner.y + 1);
  assert.match(await textOf(page, "#probe"), /^1, 1 .* 0$/);
  await page.keyboard.press("ArrowUp");
  assert.match(await textOf(page, "#probe"), /^1, 1 .* 255$/);
});

await browser.close();
