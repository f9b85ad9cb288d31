// Opens the page of `fxbake preview` as a file, and looks at what it shows.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { env } from "node:process";
import { test as plainTest } from "node:test";
import { pathToFileURL } from "node:url";
import { PNG } from "pngjs";
import { assertShows, bake, clip, folder, launch, readPng } from "./support.js";

export const browser = await launch();
export const LIGHT = [240, 240, 240];
export const STILL = "playing=false&zoom=1&backdrop=light";
export const PHONE = { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true };

export const test = (name, body) => plainTest(name, { timeout: 300_000 }, body);

export const save = (name, value) =>
  writeFileSync(join(folder, name), typeof value === "string" ? value : JSON.stringify(value));
export const preview = (...words) =>
  execFileSync(env.FXBAKE, ["preview", "--quiet", ...words], { cwd: folder });
export const square = (params, more) =>
  ({ size: [8, 8], frames: 4, layers: [{ effect: "shape", params, ...more }] });

export const linkTo = (name, hash = "") => `${pathToFileURL(join(folder, name))}#${hash}`;

// `before` runs in the page before its own scripts. The other options are Playwright's.
export async function open(t, name, hash, { before, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 1000, height: 500 }, ...options });
  page.setDefaultTimeout(120_000);
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error));
  page.on("request", (request) => {
    const url = request.url();
    if (!url.startsWith("data:") && !url.startsWith(pathToFileURL(join(folder, name)).href))
      complaints.push(url);
  });
  t.after(async () => {
    await page.close();
    assert.deepEqual(complaints, []);
  });
  if (before) await page.addInitScript(before);
  await page.goto(linkTo(name, hash));
  return page;
}

export const says = (page, id, hasText) => page.locator(`#${id}`, { hasText }).waitFor();

// Once the sheet has loaded, and all that was done so far is on the page.
export async function drawn(page) {
  await says(page, "facts", /./);
  await page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
}

export async function textOf(page, selector) {
  await drawn(page);
  return page.locator(selector).textContent();
}

export const chosen = (page, group) => page.locator(`#${group} [aria-pressed=true]`).getAttribute("value");
export const isPlaying = async (page) => (await page.getAttribute("#play", "aria-pressed")) === "true";

// The top left of a picture of this size in the middle of the canvas.
export async function cornerOf(page, width = clip.width, height = clip.height) {
  await drawn(page);
  const view = await page.locator("#view").boundingBox();
  return {
    x: Math.round(view.x) + Math.round((Math.round(view.width) - width) / 2),
    y: Math.round(view.y) + Math.round((Math.round(view.height) - height) / 2),
  };
}

// The middle of the canvas, as a screenshot has it.
export async function look(page, width, height) {
  const corner = await cornerOf(page, width, height);
  return PNG.sync.read(await page.screenshot({ clip: { ...corner, width, height } }));
}

export const middle = async (page) => [...(await look(page, 2, 2)).data.subarray(0, 3)];

export async function showsFrame(page, number, inSequence = number) {
  await says(page, "number", new RegExp(`^${number}$`));
  assertShows(await look(page, clip.width, clip.height), inSequence, { background: LIGHT });
}

// Compares a readout with a pixel of the sequence, which has straight alpha.
export function assertReads(text, number, x, y) {
  const [, place, values] = text.match(/^(\d+, \d+) . premultiplied ([\d ]+\d)/) ?? assert.fail(text);
  assert.equal(place, `${x}, ${y}`);
  const at = 4 * (y * clip.width + x);
  const [r, g, b, a] = readPng(`x1/${number}.png`).data.subarray(at, at + 4);
  const want = [(r * a) / 255, (g * a) / 255, (b * a) / 255, a];
  values.split(" ").forEach((value, channel) =>
    assert.ok(Math.abs(value - want[channel]) <= 1, `frame ${number}: ${text}, not ${want}`));
}

// Writes all.html, with three sources: the comet, packed; two clips of a square; and a glow.
export function previewSamples() {
  const comet = { path: "paged.png", layout: "packed", max_size: 100, alpha: "premultiplied" };
  bake([comet]);
  const variants = { red: { color: "red" }, green: { color: "#00ff00" } };
  save("squares.json", { ...square({}), variants });
  save("glow.json", square({ color: "#804000" }, { blend: "add" }));
  preview("comet.json", "squares.json", "glow.json", "-o", "all.html");
}
