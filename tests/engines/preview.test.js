// Opens the page of `fxbake preview` as a file, works its controls, and looks at what it shows.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { env } from "node:process";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { PNG } from "pngjs";
import { assertShows, awkwardName, bake, clip, folder, launch, read } from "./support.js";

const browser = await launch();
const LIGHT = [240, 240, 240];
const hostile = `</script><!--<img src=x onerror="window.hacked=1">${awkwardName}`;

const save = (name, value) =>
  writeFileSync(join(folder, name), typeof value === "string" ? value : JSON.stringify(value));
const preview = (...words) =>
  execFileSync(env.FXBAKE, ["preview", "--quiet", ...words], { cwd: folder });
const square = (params, more) =>
  ({ size: [8, 8], frames: 4, layers: [{ effect: "shape", params, ...more }] });

async function open(t, name, hash = "") {
  const page = await browser.newPage({ viewport: { width: 1000, height: 500 } });
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error));
  page.on("request", (request) => {
    if (!request.url().startsWith("data:") && !request.url().includes(name))
      complaints.push(request.url());
  });
  t.after(async () => {
    await page.close();
    assert.deepEqual(complaints, []);
  });
  await page.goto(`${pathToFileURL(join(folder, name))}#${hash}`);
  return page;
}

// The middle of the canvas, as a screenshot has it.
async function look(page, width, height) {
  await page.locator("#facts").waitFor();
  await page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
  const view = await page.locator("#view").boundingBox();
  const x = Math.round(view.x) + Math.round((Math.round(view.width) - width) / 2);
  const y = Math.round(view.y) + Math.round((Math.round(view.height) - height) / 2);
  return PNG.sync.read(await page.screenshot({ clip: { x, y, width, height } }));
}

const middle = async (page) => [...(await look(page, 2, 2)).data.subarray(0, 3)];
const says = (page, id, hasText) => page.locator(`#${id}`, { hasText }).waitFor();

async function showsFrame(page, number) {
  await says(page, "number", new RegExp(`^${number}$`));
  assertShows(await look(page, clip.width, clip.height), number, { background: LIGHT });
}

await test("preview", { timeout: 300_000 }, async (t) => {
  bake([{ path: "paged.png", layout: "packed", max_size: 100, alpha: "premultiplied" }]);
  const green = { variants: { red: { color: "red" }, [hostile]: { color: "#00ff00" } } };
  save("named.json", { ...square({}), ...green, name: hostile, description: hostile });
  save("glow.json", square({ color: "#804000" }, { blend: "add" }));
  preview("comet.json", "named.json", "glow.json", "-o", "all.html");

  await t.test("steps, scrubs and plays the frames of the sequence", async (t) => {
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

  await t.test("shows the document's own sheet, and a click on a box picks its frame", async (t) => {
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

  await t.test("adds additive light to the backdrop", async (t) => {
    const page = await open(t, "all.html", "source=glow.json&backdrop=dark");
    assert.deepEqual(await middle(page), [128, 64, 0]);
    await page.keyboard.press("b");
    assert.deepEqual(await middle(page), [255, 255, 240]);
  });

  await t.test("picks sources and clips, whose names stay text", async (t) => {
    const page = await open(t, "all.html");
    await page.keyboard.press("PageDown");
    assert.deepEqual(await middle(page), [255, 0, 0]);
    await page.keyboard.press("ArrowDown");
    assert.deepEqual(await middle(page), [0, 255, 0]);
    for (const place of ["#title", "#description", "#clips [aria-pressed=true]"])
      assert.equal(await page.locator(place).textContent(), hostile);
    assert.equal(await page.evaluate("window.hacked"), undefined);
  });

  await t.test("follows saves, keeps its place, and shows errors", async (t) => {
    const tint = (rgb) => `vec3 tint() { return vec3(${rgb}); }\n`;
    save("tint.glsl", tint("1, 0, 0"));
    save("live.frag", '#include "tint.glsl"\nvoid main() { gl_FragColor = vec4(tint(), 1); }\n');
    const live = (effect) => ({ size: [8, 8], frames: 4, layers: [{ effect }] });
    save("live.json", live("live.frag"));
    const name = "50% #1.html";
    const watcher = spawn(env.FXBAKE, ["preview", "glow.json", "live.json", "-o", name, "--watch"], {
      cwd: folder,
    });
    t.after(() => watcher.kill());
    await once(watcher.stderr, "data");

    const page = await browser.newPage();
    const afterReload = (act) => Promise.all([page.waitForEvent("load"), act()]);
    await page.goto(pathToFileURL(join(folder, name)).href);
    for (const key of ["PageDown", "End", "b"]) await page.keyboard.press(key);
    await says(page, "live", /^Watching/);
    assert.deepEqual(await middle(page), [255, 0, 0]);

    save("tint.tmp", tint("0, 0, 1"));
    await afterReload(() => renameSync(join(folder, "tint.tmp"), join(folder, "tint.glsl")));
    assert.deepEqual(await middle(page), [0, 0, 255]);
    await says(page, "number", /^3$/);
    await says(page, "backdrops [aria-pressed=true]", "Dark");

    await afterReload(() => save("tint.glsl", `\n${tint("0, nonsense")}`));
    await says(page, "messages", /tint\.glsl:2.*nonsense/);
    assert.deepEqual(await middle(page), [0, 0, 255]);

    await afterReload(() => save("live.json", live("later/new.frag")));
    await says(page, "messages", /live\.json:1.*new\.frag/);
    mkdirSync(join(folder, "later"));
    await afterReload(() => save("later/new.frag", "void main() { gl_FragColor = vec4(1); }\n"));
    assert.deepEqual(await middle(page), [255, 255, 255]);
    assert.equal(await page.locator("#messages").textContent(), "");

    watcher.kill("SIGINT");
    assert.deepEqual(await once(watcher, "exit"), [null, "SIGINT"]);
    assert.ok(!existsSync(join(folder, `${name}.live.js`)));
    await says(page, "live", "Not watching");
  });
}).finally(() => browser.close());
