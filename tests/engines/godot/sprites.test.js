// Godot's own nodes play a sheet or a video, which must look like the PNG sequence.
import assert from "node:assert/strict";
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertShows, bake, clip, folder, here, readPng } from "../support.js";
import { godot } from "./support.js";

const packed = { layout: "packed", max_size: 100, meta: ["godot"] };
bake([
  { path: "straight.png", ...packed },
  { path: "premultiplied.png", ...packed, alpha: "premultiplied" },
  { path: "lit.png", ...packed, normal_map: true },
  { path: "grid.png", grid: [4, 3], meta: ["godot"] },
  { path: "linear.png", grid: [4, 3], alpha: "premultiplied-linear", meta: ["godot"] },
  { path: "clip.ogv" },
]);
assert.ok(existsSync(join(folder, "straight.page1.png")));
writeFileSync(join(folder, "project.godot"), "config_version=5\n");
copyFileSync(join(here, "godot/sprites.gd"), join(folder, "sprites.gd"));
mkdirSync(join(folder, "shots"));

const shots = {
  "sprite2d-straight": {},
  "sprite2d-premultiplied": {},
  "sprite2d-lit": {},
  "sprite3d-straight": { linear: true },
  "sprite3d-lit.sprite3d": { linear: true },
  "particles2d-grid": {},
  "particles3d-grid": { linear: true },
  "particles3d-linear": { linear: true, worst: 3 },
};
godot("--headless", "--import");
godot("--fixed-fps", String(4 * clip.fps), "--script", "sprites.gd", "--", ...Object.keys(shots));

for (const [shot, comparison] of Object.entries(shots))
  test(shot, () => {
    for (let number = 0; number < clip.frames; number++)
      assertShows(readPng(`shots/${shot}-${number}.png`), number, { background: [40, 90, 60], ...comparison });
  });

test("the video shows every frame in turn", () => {
  const shows = (tick, number) => {
    try {
      assertShows(readPng(`shots/video-${tick}.png`), number, { background: [0, 0, 0], worst: 80, mean: 1.5 });
      return true;
    } catch {
      return false;
    }
  };
  let number = 0;
  for (let tick = 0; tick < 4 * clip.frames; tick++) number += shows(tick, number);
  assert.equal(number, clip.frames);
});
