import assert from "node:assert/strict";
import { test } from "node:test";
import { TextureAtlas } from "@esotericsoftware/spine-core";
import { assertRebuilds, awkwardName, bake, clip, read, readPng } from "./support.js";

const parse = (name) => new TextureAtlas(read(name).toString());

test("the Spine runtime finds every frame on two packed pages", () => {
  bake([{ path: "s.png", layout: "packed", max_size: 100, meta: ["libgdx"] }], {
    name: awkwardName,
  });
  const atlas = parse("s.atlas");
  assert.equal(atlas.pages.length, 2);
  assert.equal(atlas.regions.length, clip.frames);
  atlas.regions.forEach((region, number) => {
    const page = readPng(region.page.name);
    assert.deepEqual([region.page.width, region.page.height], [page.width, page.height]);
    assert.deepEqual([region.name, region.index, region.page.pma], [awkwardName, number, false]);
    assert.deepEqual([region.originalWidth, region.originalHeight], [clip.width, clip.height]);
    const top = region.originalHeight - region.offsetY - region.height;
    assertRebuilds(number, page, { ...region, left: region.offsetX, top });
  });
});

test("the Spine runtime reads premultiplied alpha and a nine-slice", () => {
  bake([{ path: "n.png", alpha: "premultiplied", nine_slice: [1, 2, 3, 4], meta: ["libgdx"] }]);
  const region = parse("n.atlas").findRegion("comet");
  assert.equal(region.page.pma, true);
  assert.deepEqual([region.names, region.values], [["split"], [[1, 3, 2, 4]]]);
});
