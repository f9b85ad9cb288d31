// The files for engines that cannot run here. Independent parsers read them, and each frame is put
// together from the fields that the engine's loader uses.
import assert from "node:assert/strict";
import { test } from "node:test";
import { parse as parsePlist } from "plist";
import { parse as parseYaml } from "yaml";
import { assertRebuilds, awkwardName, bake, clip, read, readPng } from "./support.js";

const name = `${awkwardName} #é: \u{1F525}`;
const pivot = [0.25, 0.75];
const pages = ["e", "e.page1", "e.page2"];
const key = (number) => `${name}_${String(number).padStart(4, "0")}`;
const meta = ["unity", "unreal", "cocos", "gamemaker"];
bake([{ path: "e.png", layout: "packed", max_size: 100, pivot, meta, maps: ["motion", "normal"] }], { name });
bake([{ path: "n.png", nine_slice: [1, 2, 3, 4], alpha: "premultiplied", meta: ["unity"] }], { loop: false });

const unity = (file) => parseYaml(read(file).toString(), { logLevel: "error", schema: "failsafe" });

test("Unity's animation shows each sprite in turn, about its pivot", () => {
  const textures = pages.map((page) => ({ ...unity(`${page}.png.meta`), page: readPng(`${page}.png`) }));
  assert.notEqual(textures[0].guid, textures[1].guid);
  const animation = unity("e.anim").AnimationClip;
  const [{ curve, attribute, classID }] = animation.m_PPtrCurves;
  assert.deepEqual([attribute, classID, curve.length], ["m_Sprite", "212", clip.frames]);
  const { m_StopTime, m_LoopTime } = animation.m_AnimationClipSettings;
  assert.deepEqual([+animation.m_SampleRate, +m_StopTime, +m_LoopTime], [clip.fps, 1, 1]);
  curve.forEach(({ time, value }, number) => {
    assert.ok(Math.abs(time - number / clip.fps) < 1e-6);
    const { TextureImporter: importer, page, guid } = textures.find((each) => each.guid === value.guid);
    assert.match(guid, /^[0-9a-f]{32}$/);
    assert.deepEqual([importer.textureType, importer.spriteMode], ["8", "2"]);
    const sprite = importer.spriteSheet.sprites.find((each) => each.internalID === value.fileID);
    assert.deepEqual([sprite.name, sprite.alignment], [key(number), "9"]);
    assert.equal(importer.spriteSheet.nameFileIdTable[sprite.name], value.fileID);
    const [width, height] = [+sprite.rect.width, +sprite.rect.height];
    const left = Math.round(pivot[0] * clip.width - sprite.pivot.x * width);
    const top = Math.round(pivot[1] * clip.height - (1 - sprite.pivot.y) * height);
    assertRebuilds(number, page, { x: +sprite.rect.x, y: page.height - sprite.rect.y - height, width, height, left, top });
  });
});

test("Unity imports each map, and premultiplied colour, as it is", () => {
  const settings = (image) => {
    const { textureType, mipmaps, alphaIsTransparency } = unity(`${image}.png.meta`).TextureImporter;
    return [textureType, mipmaps.sRGBTexture, alphaIsTransparency].join();
  };
  assert.deepEqual(["e", "e.page1.motion", "e.normal", "n"].map(settings), ["8,1,1", "0,0,0", "1,0,0", "8,1,0"]);
  const [{ border }] = unity("n.png.meta").TextureImporter.spriteSheet.sprites;
  assert.deepEqual(border, { x: "1", y: "4", z: "3", w: "2" });
  assert.equal(unity("n.anim").AnimationClip.m_AnimationClipSettings.m_LoopTime, "0");
});

test("Paper 2D's frames", () => {
  let number = 0;
  for (const { meta: { app, image }, frames } of pages.map((page) => JSON.parse(read(`${page}.paper2dsprites`))))
    for (const [frameName, { frame, spriteSourceSize: { x, y }, ...rest }] of Object.entries(frames)) {
      assert.ok(app);
      assert.deepEqual([frameName, rest.rotated, rest.trimmed], [key(number), false, true]);
      assert.deepEqual([rest.sourceSize, rest.pivot], [{ w: clip.width, h: clip.height }, { x: 0.25, y: 0.75 }]);
      assertRebuilds(number++, readPng(image), { ...frame, width: frame.w, height: frame.h, left: x, top: y });
    }
  assert.equal(number, clip.frames);
});

test("Cocos's frames", () => {
  const numbers = (text) => JSON.parse(text.replaceAll("{", "[").replaceAll("}", "]")).flat();
  let number = 0;
  for (const { metadata, frames } of pages.map((page) => parsePlist(read(`${page}.plist`).toString())))
    for (const [frameName, frame] of Object.entries(frames)) {
      assert.deepEqual([frameName, metadata.format, frame.aliases, frame.textureRotated], [key(number), 3, [], false]);
      const [x, y] = numbers(frame.textureRect);
      const [width, height] = numbers(frame.spriteSize);
      const [right, up] = numbers(frame.spriteOffset);
      assert.deepEqual([numbers(frame.spriteSourceSize), numbers(frame.anchor)], [[clip.width, clip.height], [0.25, 0.25]]);
      const [left, top] = [(clip.width - width) / 2 + right, (clip.height - height) / 2 - up];
      assertRebuilds(number++, readPng(metadata.textureFileName), { x, y, width, height, left, top });
    }
  assert.equal(number, clip.frames);
});

test("GameMaker's strip", () => {
  const strip = readPng(`e_strip${clip.frames}.png`);
  assert.deepEqual([strip.width, strip.height], [clip.frames * clip.width, clip.height]);
  for (let number = 0; number < clip.frames; number++)
    assertRebuilds(number, strip, { ...clip, x: number * clip.width, y: 0, left: 0, top: 0 });
});
