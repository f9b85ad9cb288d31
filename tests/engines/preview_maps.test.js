// The preview page blends and lights a sheet by its maps, as an engine would.
import { assertDraws, bakeOrbit, blended, FRAMES, lambert, sixWay, tapsOf } from "./maps.js";
import { browser, look, open, PHONE, preview, test } from "./preview_support.js";
import { clip, decoded, encoded } from "./support.js";

const maps = ["motion", "six-way", "emissive", "normal", "depth"];
const keys = { layout: "packed", alpha: "premultiplied" };
bakeOrbit([
  { path: "all.png", ...keys, maps },
  { path: "few.png", ...keys, layout: "grid", padding: 12, maps: ["motion", "normal"], map_scale: 0.5 },
]);
preview("comet.json", "-o", "maps.html");
const FEW = ["--maps", "motion,normal", "--map-scale", "0.5", "--layout", "grid", "--padding", "12"];
preview("comet.json", "-o", "few.html", ...FEW);
preview("comet.json", "-o", "pages.html", "--max-size", "100");

const STILL = "playing=false&zoom=1&backdrop=dark";
const shows = async (page, stem, place, shade, options) => {
  const taps = tapsOf(stem, place, options);
  assertDraws(await look(page, clip.width, clip.height), (x, y) => shade(taps(x, y)));
};
const color = (taps) => blended(taps, "color");

await test("blends by the motion vectors, or cross-fades, or steps", async (t) => {
  const page = await open(t, "maps.html", `${STILL}&frame=2.5`);
  await shows(page, "all", 2.5, color);
  await page.locator("#scrub").fill("4.25");
  await shows(page, "all", 4.25, color);
  await page.keyboard.press("m");
  await shows(page, "all", 4.25, color, { strength: 0 });
  await page.keyboard.press("m");
  await shows(page, "all", 4, color);
});

await test("blends a loop's end into its start, across pages and from smaller maps", async (t) => {
  const place = FRAMES - 0.4;
  await shows(await open(t, "pages.html", `${STILL}&frame=${place}`), "all", place, color);
  await shows(await open(t, "few.html", `${STILL}&frame=${place}`), "few", place, color);
});

await test("moves between two frames in slow motion", async (t) => {
  const page = await open(t, "maps.html", "zoom=1&speed=0.02");
  await page.waitForFunction("document.getElementById('scrub').valueAsNumber % 1 > 0.1");
  await page.keyboard.press("Space");
  await page.click("#backdrops [value=dark]");
  await shows(page, "all", Number(await page.locator("#scrub").inputValue()), color);
});

await test("shows each map", async (t) => {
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

await test("lights six-way smoke from the pointer", async (t) => {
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

async function showsLitFromAbove(page) {
  await shows(page, "few", 3, (taps) => {
    const [r, g, b, a] = color(taps);
    const light = AMBIENT + (taps[0].weight && lambert(blended(taps, "normal"), [0, half, half]));
    return [r, g, b].map((value) => {
      const covered = Math.min(value, a);
      return (a && encoded(decoded(covered / a) * light) * a) + value - covered;
    });
  });
}

await test("lights by the normals where there is no six-way map", async (t) => {
  const page = await open(t, "few.html", `${STILL}&frame=3&view=lit`);
  await pointAt(page, 0, 0.5);
  await showsLitFromAbove(page);
});

await test("a tap moves the light, and a normal map's green may point down", async (t) => {
  preview("comet.json", "-o", "down.html", ...FEW, "--normal-green", "down");
  const page = await open(t, "down.html", `${STILL}&frame=3&view=lit`, PHONE);
  const { x, y, width, height } = await page.locator("#view").boundingBox();
  await page.touchscreen.tap(x + width / 2, y + height / 2 - 0.15 * Math.min(width, height));
  await showsLitFromAbove(page);
});

await test("blends a sheet that is cut into several textures", async (t) => {
  const before = () => {
    const { prototype } = WebGL2RenderingContext;
    const { getParameter } = prototype;
    prototype.getParameter = function (name) {
      return name === this.MAX_TEXTURE_SIZE ? 128 : getParameter.call(this, name);
    };
  };
  // The first seams are at 110, across the middle cell.
  await shows(await open(t, "few.html", `${STILL}&frame=4.5`, { before }), "few", 4.5, color);
});

await browser.close();
