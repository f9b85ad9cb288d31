// Each player in players/ loads our files, by the very code of docs/engines.md where it has some,
// and runs the engine's own animation clock. What Chromium then shows must be the PNG sequence.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import {
  assertShows,
  awkwardName,
  bake,
  clip,
  example,
  folder,
  here,
  launch,
  read,
} from "./support.js";

const background = [40, 90, 60];
const types = { ".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css" };

const server = createServer(async (request, response) => {
  const path = join("/", decodeURIComponent(request.url));
  if (path === "/") {
    response.end(`<!doctype html><body style="margin: 0; background: rgb(${background})">`);
    return;
  }
  const isCode = /^\/(players|node_modules)\//.test(path);
  const bytes = await readFile(join(isCode ? here : folder, path)).catch(() => null);
  response.writeHead(bytes ? 200 : 404, { "content-type": types[extname(path)] ?? "" });
  response.end(bytes);
}).listen(0, "127.0.0.1");
await once(server, "listening");

// A browser for each density, since an emulated one snaps backgrounds to whole CSS pixels.
const browsers = { 1: await launch(1), 2: await launch(2) };

const numbers = [...Array(clip.frames).keys()];
const looping = [...numbers, 0, 1];
const oneShot = [...numbers, clip.frames - 1, clip.frames - 1];

// Steps a player through time, one frame's length at a time, and expects these frames.
async function play(player, options, expected, { density = 1, ...comparison } = {}) {
  const viewport = { width: clip.width, height: clip.height };
  const page = await browsers[density].newPage({ viewport, deviceScaleFactor: density });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  const show = await page.evaluateHandle(
    async ([script, settings]) => (await import(script)).load(settings),
    [`/players/${player}.js`, { ...clip, background, density, ...options }],
  );
  for (const [step, number] of expected.entries()) {
    await show.evaluate((showAt, seconds) => showAt(seconds), (step + 0.5) / clip.fps);
    const picture = PNG.sync.read(await page.screenshot());
    assertShows(picture, number, { background, density, ...comparison });
  }
  assert.deepEqual(errors, []);
  await page.close();
}

const packed = { layout: "packed", meta: ["json", "phaser", "aseprite", "starling", "spine"] };
bake([{ path: "fire.png", ...packed, max_size: 100 }], { name: "fire" });
bake([
  { path: "astc.ktx", ...packed, max_size: 128, mipmaps: true },
  { path: "unity.png", meta: ["unity"] },
]);
bake([{ path: "astc/fire.ktx", ...packed, astc_block: "6x6", alpha: "premultiplied" }], { name: "fire" });
bake([{ path: "web/fire.png", meta: ["css"], max_size: 192, columns: 2 }], { name: "fire" });
bake([
  { path: "light.webp", ...packed, alpha: "premultiplied", density: 2, pivot: [0.25, 0.75] },
  { path: "clip.mp4" },
  { path: "clip.webm" },
]);
bake(
  [
    { path: "once.png", ...packed, pivot: [0.25, 0.75] },
    { path: "50% #1.png", meta: ["css"], crop: true, density: 2 },
  ],
  { name: awkwardName, loop: false },
);

await test("engines in Chromium", { timeout: 300_000 }, async (t) => {
  const fire = { sheet: "fire", name: "fire" };
  const pixi = { recipe: example("pixi") };
  const single = { sheet: "once", name: awkwardName, pivot: [0.25, 0.75] };
  const light = { sheet: "light", name: "comet", pivot: [0.25, 0.75], premultiplied: true };
  const awkwardPage = `<link rel="stylesheet" href="50%25 %231.css"><div class='${awkwardName}'>`;
  const lossy = { worst: 40, mean: 1.5 };

  assert.equal(JSON.parse(read("fire.phaser.json")).textures.length, 2);
  await t.test("PixiJS plays two packed pages", () => play("pixi", { ...pixi, ...fire }, looping));
  await t.test("PixiJS plays a one-shot", () => play("pixi", { ...pixi, ...single }, oneShot));
  await t.test("PixiJS plays premultiplied WebP at density 2", () =>
    play("pixi", { ...pixi, ...light }, looping, { density: 2 }));
  await t.test("Phaser plays two packed pages", () =>
    play("phaser", { recipe: example("phaser") }, looping));
  for (const format of ["phaser", "json", "aseprite", "starling"])
    await t.test(`Phaser plays a one-shot from ${format}`, () =>
      play("phaser", { ...single, format }, oneShot));
  await t.test("PixiJS plays ASTC pages", () =>
    play("pixi", { ...pixi, sheet: "astc", name: "comet" }, looping, lossy));
  await t.test("Phaser plays an ASTC page", () =>
    play("phaser", { recipe: example("phaser-astc"), folder: "/astc/" }, looping, lossy));
  await t.test("Phaser's reader of Unity's files finds the sprites", () =>
    play("phaser", { sheet: "unity", name: "comet", format: "unity" }, oneShot));
  await t.test("Spine loops over two pages", () => play("spine", { ...fire, loop: true }, looping));
  await t.test("Spine plays a one-shot about its pivot", () => play("spine", single, oneShot));
  await t.test("CSS loops over two pages", () =>
    play("css", { folder: "/web/", recipe: example("web-page") }, looping));
  await t.test("CSS stops on a cropped one-shot's last frame", () =>
    play("css", { folder: "/", recipe: awkwardPage }, oneShot, { density: 2 }));
  await t.test("MP4 plays, over black", () =>
    play("video", { file: "clip.mp4" }, numbers, { ...lossy, background: [0, 0, 0] }));
  await t.test("WebM plays with its alpha", () =>
    play("video", { file: "clip.webm" }, numbers, lossy));
}).finally(async () => {
  for (const browser of Object.values(browsers)) await browser.close();
  server.close();
});
