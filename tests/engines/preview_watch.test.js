// The preview page follows `--watch`, and says what has become of it.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { env } from "node:process";
import { setTimeout } from "node:timers/promises";
import { browser, middle, open, save, says, square, test, textOf } from "./preview_support.js";
import { folder, read } from "./support.js";

// Returns once the page is written. `ended` gives its status, its signal and all that it printed.
async function watch(t, name, ...words) {
  const watcher = spawn(env.FXBAKE, ["preview", ...words, "-o", name, "--watch"], { cwd: folder });
  let printed = "";
  watcher.stderr.on("data", (text) => (printed += text));
  watcher.ended = once(watcher, "close").then(([status, signal]) => ({ status, signal, printed }));
  t.after(() => {
    watcher.kill();
    return watcher.ended;
  });
  while (!printed.includes("open it in a browser")) {
    assert.equal(watcher.exitCode, null, printed);
    await setTimeout(20);
  }
  return watcher;
}

// Only the soft limit, so that it can be raised again.
const limit = (watcher, what, value) => execFileSync("prlimit", [`--pid=${watcher.pid}`, `--${what}=${value}:`]);

// The driver may end any one loop, but not in time for a million pixels.
save("endless.frag", `uniform float u_time;
void main() {
  float x = gl_FragCoord.x;
  while (x > -2.0 - u_time) x = sin(x + gl_FragCoord.y);
  gl_FragColor = vec4(x);
}
`);
const ENDLESS = { size: [2000, 2000], frames: 1, layers: [{ effect: "endless.frag" }] };

await test("follows saves, keeps its place, and shows errors", async (t) => {
  const tint = (rgb) => `vec3 tint() { return vec3(${rgb}); }\n`;
  save("tint.glsl", tint("1, 0, 0"));
  save("live.frag", '#include "tint.glsl"\nvoid main() { gl_FragColor = vec4(tint(), 1); }\n');
  const live = (effect) => ({ size: [8, 8], frames: 4, layers: [{ effect }] });
  save("live.json", live("live.frag"));
  const name = "50% #1.html";
  save("glow.json", square({ color: "#804000" }));
  const watcher = await watch(t, name, "glow.json", "live.json");
  const page = await open(t, name);
  const afterReload = (act) => Promise.all([page.waitForEvent("load"), act()]);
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
  assert.equal((await watcher.ended).signal, "SIGINT");
  assert.ok(!existsSync(join(folder, `${name}.live.js`)));
  await says(page, "live", "Not watching");
});

await test("says why a write failed, and catches up once it can", async (t) => {
  save("full.json", square({ color: "red" }));
  const watcher = await watch(t, "full.html", "full.json");
  const page = await open(t, "full.html");
  limit(watcher, "fsize", 8192);
  save("full.json", square({ color: "blue" }));
  await says(page, "messages", /full\.html: .*File too large/);
  assert.equal(await textOf(page, "#live"), "Out of date");
  assert.deepEqual(await middle(page), [255, 0, 0]);
  await Promise.all([page.waitForEvent("load"), limit(watcher, "fsize", "unlimited")]);
  await says(page, "live", /^Watching/);
  assert.deepEqual(await middle(page), [0, 0, 255]);
  assert.equal(await textOf(page, "#messages"), "");
});

await test("names the frame that timed out, and follows the next watcher", async (t) => {
  // It starts with nothing to draw, so that no other frame can time out.
  save('"slow".json', "{");
  const watcher = await watch(t, "slow.html", '"slow".json', "--timeout", "0.01");
  const page = await open(t, "slow.html");
  save('"slow".json', ENDLESS);
  assert.equal((await watcher.ended).status, 1);
  await says(page, "messages", /"slow"\.json: frame 0 is still being drawn after the timeout of 0.01 s/);
  await says(page, "live", "Not watching");

  save('"slow".json', square({ color: "blue" }));
  await Promise.all([page.waitForEvent("load"), watch(t, "slow.html", '"slow".json')]);
  await says(page, "live", /^Watching/);
  assert.deepEqual(await middle(page), [0, 0, 255]);
});

await test("tells a long bake from a killed watcher", async (t) => {
  save("killed.json", square({}));
  const watcher = await watch(t, "killed.html", "killed.json");
  const page = await open(t, "killed.html");
  save("killed.json", ENDLESS);
  await says(page, "live", "Baking");
  const script = read("killed.html.live.js");
  while (read("killed.html.live.js").equals(script)) await setTimeout(50);
  assert.match(read("killed.html.live.js").toString(), /baking/);
  watcher.kill("SIGKILL");
  await says(page, "messages", /no longer answers: it was killed/);
  await says(page, "live", "Not watching");
});

await test("gives the error that ended the watcher", async (t) => {
  save("ended.json", square({}));
  const watcher = await watch(t, "ended.html", "ended.json", "--columns", "2");
  const page = await open(t, "ended.html");
  save("ended.json", { ...square({}), outputs: [{ path: "a.png", layout: "packed" }] });
  assert.equal((await watcher.ended).status, 2);
  await says(page, "messages", /--columns: .*only for grid sheets/);
});

await test("gives a fatal error too", async (t) => {
  save("fatal.json", "{");
  const watcher = await watch(t, "fatal.html", "fatal.json");
  const page = await open(t, "fatal.html");
  save("fatal.tmp", `${" ".repeat(4 << 20)}{`);
  limit(watcher, "data", 4096);
  renameSync(join(folder, "fatal.tmp"), join(folder, "fatal.json"));
  const [, cause] = (await watcher.ended).printed.match(/^fxbake: error: (.*)/m);
  await says(page, "messages", cause);
});

await test("a layout error names the document's output", async (t) => {
  save("layout.json", { ...square({}), outputs: [{ path: "a.png", max_size: 4 }] });
  await watch(t, "layout.html", "layout.json");
  const page = await open(t, "layout.html");
  await says(page, "messages", /^layout\.json:1:\d+: error: outputs\[0\]: .* needs a cell of 8x8/);
});

await test("a script that was left behind for another page causes one reload, and no more", async (t) => {
  save("left.json", square({}));
  const watcher = await watch(t, "left.html", "left.json");
  watcher.kill();
  await watcher.ended;
  save("left.html.live.js", 'reloadUnless("0");\nwindow.polls = (window.polls ?? 0) + 1;\n');
  const before = () => (sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1);
  const page = await open(t, "left.html", "", { before });
  await page.waitForFunction("window.polls > 3 && sessionStorage.loads > 1");
  assert.equal(await page.evaluate("sessionStorage.loads"), "2");
});

await browser.close();
