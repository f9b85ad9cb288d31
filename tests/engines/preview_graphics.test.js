// The preview page shows its picture at the browser's limits, or says why it cannot.
import assert from "node:assert/strict";
import {
  browser, cornerOf, drawn, linkTo, look, middle, open, preview, previewSamples, save, says,
  showsFrame, STILL, test, textOf,
} from "./preview_support.js";
import { read } from "./support.js";

previewSamples();

await test("shows and reads a frame that is past the texture limit", async (t) => {
  const width = 9000;
  save("ruler.frag", `void main() {
    float x = floor(gl_FragCoord.x);
    gl_FragColor = vec4(mod(x, 256.0) / 255.0, floor(x / 256.0) / 255.0, 0, 1);
  }`);
  // Its light has no alpha, which a browser drops wherever it multiplies by alpha.
  save("wide.json", { size: [width, 2], frames: 1, layers: [{ effect: "ruler.frag", blend: "add" }] });
  preview("wide.json", "-o", "wide.html");
  const page = await open(t, "wide.html", STILL);
  const limit = await page.evaluate(() => {
    const gl = document.createElement("canvas").getContext("webgl2");
    return gl.getParameter(gl.MAX_TEXTURE_SIZE);
  });
  assert.ok(limit < width);
  // The first span has a seam between two textures.
  const span = 900;
  for (const left of [6700, width - span]) {
    await page.goto(linkTo("wide.html", `zoom=1&backdrop=dark&x=${left + span / 2 - width / 2}`));
    const corner = await cornerOf(page, span, 2);
    await page.mouse.move(corner.x + span - 1, corner.y);
    const last = left + span - 1;
    await says(page, "probe", `${last}, 0 \u00B7 premultiplied ${last % 256} ${last >> 8} 0 0`);
    const { data } = await look(page, span, 2);
    for (let x = 0; x < span; x++) assert.equal(data[4 * x] + 256 * data[4 * x + 1], left + x);
  }
  assert.equal(await textOf(page, "#messages"), "");
});

// Keeps the means to lose the page's newest context.
function keepContext() {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, options) {
    const context = getContext.call(this, kind, options);
    if (kind === "webgl2") window.loser = context.getExtension("WEBGL_lose_context");
    return context;
  };
}

await test("says that its context is lost, and comes back", async (t) => {
  const page = await open(t, "all.html", `${STILL}&frame=2`, { before: keepContext });
  for (const recover of [() => page.evaluate("loser.restoreContext()"), () => page.getByText("Try again").click()]) {
    await drawn(page);
    await page.evaluate("loser.loseContext()");
    await says(page, "messages", /taken away this page's WebGL context/);
    await recover();
    await page.locator("#messages .error").waitFor({ state: "detached" });
    await showsFrame(page, 2);
  }
});

await test("says that there is no WebGL", async (t) => {
  const before = () => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind) {
      return kind === "webgl2" ? null : getContext.call(this, kind);
    };
  };
  await says(await open(t, "all.html", "", { before }), "messages", /needs WebGL 2/);
});

await test("says that a texture was refused, and still shows smaller ones", async (t) => {
  // A negative level makes the browser itself refuse it.
  const before = () => {
    const { prototype } = WebGL2RenderingContext;
    const { texImage2D } = prototype;
    prototype.texImage2D = function (target, level, ...rest) {
      texImage2D.call(this, target, rest.at(-1).width > 40 ? -1 : level, ...rest);
    };
  };
  const page = await open(t, "all.html", "backdrop=dark", { before });
  await says(page, "messages", /no room for a texture of \d+ . \d+/);
  await page.keyboard.press("PageUp");
  assert.deepEqual(await middle(page), [128, 64, 0]);
  assert.equal(await textOf(page, "#messages"), "");
});

await test("says that an image would not load", async (t) => {
  save("cut.html", read("all.html").toString().replace(/base64,[^"]*/, "base64,AAAA"));
  await says(await open(t, "cut.html"), "messages", /could not load this sheet/);
});

await browser.close();
