// The preview page's address holds its place.
import assert from "node:assert/strict";
import {
  browser, chosen, isPlaying, linkTo, middle, open, previewSamples, says, showsFrame, STILL, test,
  textOf,
} from "./preview_support.js";

previewSamples();

await test("follows a link that is pasted into the open tab, and the way back", async (t) => {
  const page = await open(t, "all.html", `${STILL}&frame=3&speed=0.5`);
  await showsFrame(page, 3);
  await page.evaluate("window.isSameDocument = true");
  await page.goto(linkTo("all.html", "source=squares.json&clip=green"));
  await says(page, "title", "squares");
  assert.deepEqual(await middle(page), [0, 255, 0]);
  // What the new link leaves out is not kept from the old.
  assert.deepEqual([await chosen(page, "backdrops"), await page.inputValue("#speed")], ["checker", "1"]);
  assert.ok(await isPlaying(page));
  await page.goBack();
  await says(page, "title", "comet");
  await showsFrame(page, 3);
  assert.ok(await page.evaluate("window.isSameDocument"));
});

await test("its own address opens at the same place, without a complaint", async (t) => {
  const page = await open(t, "all.html", "source=squares.json&clip=green");
  for (const key of ["PageUp", "End", "1", "b", "b"]) await page.keyboard.press(key);
  await page.waitForURL(/backdrop=light/);
  const other = await open(t, "all.html", new URL(page.url()).hash.slice(1));
  await showsFrame(other, 11);
  assert.equal(await textOf(other, "#messages"), "");
});

await test("names each wrong value, and takes its default", async (t) => {
  const page = await open(t, "all.html");
  const usual = await textOf(page, "#zoom");
  for (const pair of [
    "speed=abc", "speed=-1", "speed=0", "speed=Infinity", "zoom=-2", "zoom=1e300", "zoom=", "x=NaN",
    "y=1e999", "mode=grid", "backdrop=constructor", "view=__proto__", "blend=1", "lightX=left",
    "source=gone.json", "clip=gone",
  ]) {
    await page.goto(linkTo("all.html", `playing=false&frame=2&${pair}`));
    await says(page, "messages", `no ${pair},`);
    assert.deepEqual(
      [await textOf(page, "#number"), await textOf(page, "#zoom"), await page.inputValue("#speed"),
       await chosen(page, "modes"), await chosen(page, "backdrops")],
      ["2", usual, "1", "clip", "checker"], pair);
  }
});

await test("plays when it is opened with wrong values", async (t) => {
  const page = await open(t, "all.html", "speed=abc&zoom=-2&frame=-1&playing=perhaps");
  await says(page, "number", /^[1-9]/);
  await says(page, "messages", /frame=-1 or playing=perhaps or speed=abc or zoom=-2/);
  await page.getByLabel("Dismiss").click();
  assert.equal(await textOf(page, "#messages"), "");
});

await test("takes any sound speed, and keeps a far frame or place in reach", async (t) => {
  const page = await open(t, "all.html", "source=glow.json&playing=false&speed=3&frame=99&x=1e6&backdrop=dark");
  assert.deepEqual([await textOf(page, "#number"), await page.inputValue("#speed")], ["3", "3"]);
  const { x, y, height } = await page.locator("#view").boundingBox();
  await page.mouse.move(x + 10, y + height / 2);
  assert.match(await textOf(page, "#probe"), /premultiplied 128 64 0 0/);
});

await browser.close();
