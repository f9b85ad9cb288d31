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
import {
  assertDraws, bakeOrbit, blended, FRAMES, lambert, sixWay, tapsOf,
} from "./maps.js";
import {
  assertShows, awkwardName, bake, clip, decoded, encoded, folder, launch, read,
} from "./support.js";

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

  await t.test("has no controls for maps that were not asked for", async (t) => {
    const page = await open(t, "all.html", "view=lit&frame=2.5&playing=false&zoom=1&backdrop=light");
    await showsFrame(page, 2);
    assert.ok(await page.locator("#maps").isHidden());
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
});

await test("preview with maps", { timeout: 300_000 }, async (t) => {
  const maps = ["motion", "six-way", "emissive", "normal", "depth"];
  const keys = { layout: "packed", alpha: "premultiplied" };
  bakeOrbit([
    { path: "all.png", ...keys, maps },
    { path: "few.png", ...keys, layout: "grid", padding: 12, maps: ["motion", "normal"], map_scale: 0.5 },
  ]);
  preview("comet.json", "-o", "maps.html");
  preview("comet.json", "-o", "few.html", "--maps", "motion,normal", "--map-scale", "0.5",
    "--layout", "grid", "--padding", "12");
  preview("comet.json", "-o", "pages.html", "--max-size", "100");

  const STILL = "playing=false&zoom=1&backdrop=dark";
  const shows = async (page, stem, place, shade, options) => {
    const taps = tapsOf(stem, place, options);
    assertDraws(await look(page, clip.width, clip.height), (x, y) => shade(taps(x, y)));
  };
  const color = (taps) => blended(taps, "color");

  await t.test("blends by the motion vectors, or cross-fades, or steps", async (t) => {
    const page = await open(t, "maps.html", `${STILL}&frame=2.5`);
    await shows(page, "all", 2.5, color);
    await page.locator("#scrub").fill("4.25");
    await shows(page, "all", 4.25, color);
    await page.keyboard.press("m");
    await shows(page, "all", 4.25, color, { strength: 0 });
    await page.keyboard.press("m");
    await shows(page, "all", 4, color);
  });

  await t.test("blends a loop's end into its start, across pages and from smaller maps", async (t) => {
    const place = FRAMES - 0.4;
    await shows(await open(t, "pages.html", `${STILL}&frame=${place}`), "all", place, color);
    await shows(await open(t, "few.html", `${STILL}&frame=${place}`), "few", place, color);
  });

  await t.test("moves between two frames in slow motion", async (t) => {
    const page = await open(t, "maps.html", "zoom=1&speed=0.02");
    await page.waitForFunction("document.getElementById('scrub').valueAsNumber % 1 > 0.1");
    await page.keyboard.press("Space");
    await page.click("#backdrops [value=dark]");
    await shows(page, "all", Number(await page.locator("#scrub").inputValue()), color);
  });

  await t.test("shows each map", async (t) => {
    const page = await open(t, "maps.html", `${STILL}&frame=3`);
    for (const name of ["motion", "six-way-a", "six-way-b", "normal", "emissive", "depth"]) {
      await page.click(`#views [value=${name}]`);
      const picture = await look(page, clip.width, clip.height);
      const taps = tapsOf("all", 3);
      assertDraws(picture, (x, y) => blended(taps(x, y), name), { worst: 0.01 });
    }
  });

  // The light is level with the sprite at 0.3 of the canvas's shorter side from its centre.
  async function pointAt(page, right, up) {
    const { x, y, width, height } = await page.locator("#view").boundingBox();
    const radius = 0.3 * Math.min(width, height);
    await page.mouse.move(x + width / 2 + right * radius, y + height / 2 - up * radius);
  }
  const half = Math.SQRT1_2;
  const AMBIENT = 0.05;

  await t.test("lights six-way smoke from the pointer", async (t) => {
    const page = await open(t, "maps.html", `${STILL}&frame=3`);
    await page.keyboard.press("v");
    for (const [right, up, light] of [
      [1, 0, [1, 0, 0]], [0, 1, [0, 1, 0]], [0, -0.5, [0, -half, half]], [-1.5, 0, [-half, 0, -half]],
    ]) {
      await pointAt(page, right, up);
      await shows(page, "all", 3, (taps) => {
        const a = blended(taps, "six-way-a");
        const { direct, mean } = sixWay(a, blended(taps, "six-way-b"), light);
        return blended(taps, "emissive").map((glow) => encoded(direct + AMBIENT * mean) * a[3] + glow);
      });
    }
  });

  await t.test("lights by the normals where there is no six-way map", async (t) => {
    const page = await open(t, "few.html", `${STILL}&frame=3&view=lit`);
    await pointAt(page, 0, 0.5);
    await shows(page, "few", 3, (taps) => {
      const [r, g, b, a] = color(taps);
      const light = AMBIENT + (taps[0].weight && lambert(blended(taps, "normal"), [0, half, half]));
      return [r, g, b].map((value) => {
        const covered = Math.min(value, a);
        return (a && encoded(decoded(covered / a) * light) * a) + value - covered;
      });
    });
  });
}).finally(() => browser.close());
