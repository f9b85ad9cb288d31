// Bakes into a Godot project, lets Godot import and draw it, and compares that with the formulas.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  assertDraws, bakeOrbit, blended, errorsOf, FRAMES, height, lambert, sixWay,
  tapsOf, width,
} from "../maps.js";
import { awkwardName, decoded, encoded, folder, here, read, readPng } from "../support.js";
import { godot } from "./support.js";

const sheet = (name, maps, keys) => ({ path: `fx/${name}.png`, meta: ["json", "godot"], maps, ...keys });
bakeOrbit([
  sheet("grid", ["motion"], { padding: 12, crop: true }),
  sheet("packed", ["motion"], { layout: "packed", alpha: "premultiplied", map_scale: 0.5 }),
  sheet("smoke", ["motion", "six-way", "emissive"], { layout: "packed" }),
  sheet("masked", ["six-way"], { alpha: "premultiplied" }),
  sheet("bumpy", ["motion", "normal", "emissive"], { normal_green: "down" }),
  { path: "truth/%d.png", frames: 2 * FRAMES },
]);
bakeOrbit([sheet("clips & more", ["motion"])], {
  loop: false,
  variants: { a: {}, [`${awkwardName}\n`]: { "smoke.color": "red" } },
});

const BACKDROP = [30, 60, 90].map((byte) => byte / 255);
const SPACES = {
  linear: { fromSrgb: decoded, fromLinear: (c) => c, toSrgb: encoded },
  srgb: { fromSrgb: (c) => c, fromLinear: encoded, toSrgb: (c) => c },
};
// In 3D, the Compatibility renderer cannot add light without covering.
SPACES.covering = { ...SPACES.srgb, covers: true };
const unit = (vector) => vector.map((value) => value / Math.hypot(...vector));
const rgb = (channel) => [0, 1, 2].map(channel);

function over({ fromSrgb, toSrgb, covers }, color, alpha) {
  const cover = covers ? Math.min(Math.max(alpha, ...color), 1) : alpha;
  return rgb((c) => toSrgb(color[c] + fromSrgb(BACKDROP[c]) * (1 - cover)));
}

// What alpha covers is converted at its full strength, and light beyond that apart.
function converted({ fromSrgb }, [r, g, b, alpha]) {
  return [r, g, b].map((value) => {
    const covered = Math.min(value, alpha);
    return (alpha && fromSrgb(covered / alpha) * alpha) + fromSrgb(value) - fromSrgb(covered);
  });
}

function unlit(taps, space, { opacity = 1 }) {
  const color = blended(taps, "color");
  return over(space, converted(space, color).map((c) => c * opacity), color[3] * opacity);
}

function smoke(taps, space, { ambient = 0, parameters: { emission_energy = 1 } }, light) {
  const alpha = blended(taps, "six-way-a")[3];
  const byOpacity = taps.map((tap) =>
    ({ ...tap, weight: alpha && (tap.weight * tap["six-way-a"][3]) / alpha }));
  const { direct, mean } = sixWay(blended(byOpacity, "six-way-a"), blended(byOpacity, "six-way-b"), light);
  const hue = blended(taps, "color").slice(0, 3).map(decoded);
  const emission = taps[0].emissive
    ? blended(taps, "emissive").map(space.fromSrgb)
    : hue.map((c) => space.fromLinear(c && (c / Math.max(...hue)) * blended(taps, "six-way-b")[3]));
  const lit = space.fromLinear(direct + ambient * mean) * alpha;
  return over(space, rgb((c) => lit + emission[c] * emission_energy), alpha);
}

function bumpy(taps, space, _, [x, y, z]) {
  const color = blended(taps, "color");
  const emission = blended(taps, "emissive").map(space.fromSrgb);
  const facing = lambert(blended(taps, "normal"), [x, -y, z]);
  const albedo = converted(space, color).map((value, c) => Math.max(value - emission[c], 0));
  const lit = (value) =>
    (space.covers ? encoded(decoded(value / color[3]) * facing) * color[3] : value * facing);
  return over(space, albedo.map((value) => value && lit(value)), color[3]);
}

// A shot is a sheet, a place in its clip, the formula for it, and the keys that draw.gd reads:
// `light` is towards a sun and `lamp` is a point, from the sprite's middle, with y up.
const shots = {};
function add(name, stem, dimensions, place, formula, { parameters, ...keys } = {}) {
  shots[`${dimensions} ${name}`] = {
    stem, place, formula, ...keys,
    material: `res://fx/${stem}.${dimensions}.tres`,
    parameters: { clock: 1, progress: place / FRAMES, ...parameters },
  };
}

const dark = { emission_energy: 0 };
for (const dimensions of ["3d", "2d"]) {
  add("a frame", "grid", dimensions, 2, unlit);
  add("half-way", "grid", dimensions, 2.5, unlit);
  add("the end of a loop", "grid", dimensions, FRAMES - 0.25, unlit);
  add("packed, premultiplied, small maps", "packed", dimensions, 4.4, unlit);
  add("the end of a second clip that does not loop", "clips & more", dimensions, FRAMES - 1, unlit, {
    animation: `orbit_${awkwardName}\n`,
    parameters: { clip: 1, progress: 0.99 },
  });
  add("by a particle's age", "grid", dimensions, 2.5, unlit, {
    age: 2.5 / FRAMES,
    parameters: { clock: 2, progress: 0 },
  });
  // TIME runs a hundredth of a second behind the count of frames.
  add("by the time", "grid", dimensions, undefined, unlit, {
    tolerance: { worst: 40, mean: 0.8 },
    parameters: { clock: 0, speed: 0.7, progress: 0 },
  });
  add("six-way, lamp", "smoke", dimensions, 1.5, smoke, { lamp: [25, 12, 10], parameters: dark });
  add("six-way, lamp, upside down", "smoke", dimensions, 1.5, smoke, {
    lamp: [25, 12, 10], turn: 180, parameters: { ...dark, billboard: false },
  });
  add("normals, lamp", "bumpy", dimensions, 1, bumpy, { lamp: [-20, 25, 20], parameters: dark });
}
const SUNS = {
  right: [1, 0, 0], left: [-1, 0, 0], top: [0, 1, 0], bottom: [0, -1, 0], front: [0, 0, 1],
  back: [0, 0, -1], askew: unit([-3, 2, -2]),
};
for (const [name, light] of Object.entries(SUNS))
  add(`six-way, ${name}`, "smoke", "3d", 3.5, smoke, { light, orbit: 70, parameters: dark });
add("six-way, ambient", "smoke", "3d", 3, smoke, { ambient: 1, parameters: dark });
add("emissive map", "smoke", "3d", 3.5, smoke, { light: SUNS.top, isLinearOnly: true });
add("emissive mask", "masked", "3d", 3, smoke, { light: SUNS.top, isLinearOnly: true });
add("emissive map", "smoke", "2d", 3.5, smoke, { ambient: 1 });
add("emission at night", "smoke", "2d", 3.5, smoke, {
  night: "#0a0a0a", parameters: { canvas_modulate: "#0a0a0a", tint: "black" },
});
add("modulated", "packed", "2d", 2.5, unlit, { opacity: 0.5 });
add("in linear light", "packed", "2d", 2.5, unlit, { hdr: true, isLinearOnly: true });
add("on a ColorRect", "packed", "2d", 2.5, unlit, { control: true });
add("fog", "smoke", "3d", 3, undefined, { fog: 0.02 });
add("fog alone", "smoke", "3d", 3, undefined, { fog: 0.02, visible: false });

function formulaOf(shot, space, options) {
  const taps = tapsOf(`fx/${shot.stem}`, shot.place, { animation: shot.animation, ...options });
  const side = shot.turn ? -1 : 1;
  return (x, y) => {
    const here = [x + 0.5 - width / 2, height / 2 - y - 0.5, 0];
    const light = shot.light ?? (shot.lamp ? unit(shot.lamp.map((to, at) => to - here[at])) : [0, 0, 0]);
    const seen = shot.turn ? taps(width - 1 - x, height - 1 - y) : taps(x, y);
    return shot.formula(seen, space, shot, [side * light[0], side * light[1], light[2]]);
  };
}

mkdirSync(join(folder, "shots"));
writeFileSync(join(folder, "project.godot"), "config_version=5\n");
writeFileSync(join(folder, "shots.json"), JSON.stringify(shots));
copyFileSync(join(here, "godot/draw.gd"), join(folder, "draw.gd"));
godot("--headless", "--import");

await test("Godot keeps the import settings, and a bake keeps Godot's file", () => {
  const settings = read("fx/masked.six-way-b.png.import").toString();
  for (const line of [/^uid=/m, /^compress\/mode=0/m, /fix_alpha_border=false/, /compress_to=0/])
    assert.match(settings, line);
  bakeOrbit([sheet("masked", ["six-way"], { alpha: "premultiplied" })]);
  assert.equal(read("fx/masked.six-way-b.png.import").toString(), settings);
});

for (const [renderer, banner] of [["forward_plus", /Forward\+/], ["gl_compatibility", /Compatibility/]]) {
  await test(renderer, async (t) => {
    const isLinear = renderer === "forward_plus";
    const log = godot("--rendering-method", renderer, "--fixed-fps", "10", "--script", "draw.gd");
    assert.match(log, banner);
    for (const [, name, frame] of log.matchAll(/^(.* by the time): drawn in frame (\d+)/gm)) {
      const seconds = (Number(frame) + 1) / 10;
      shots[name].place = (seconds * shots[name].parameters.speed * FRAMES) % FRAMES;
    }
    for (const [name, shot] of Object.entries(shots)) {
      if (!shot.formula || (shot.isLinearOnly && !isLinear)) continue;
      const in3d = isLinear ? SPACES.linear : SPACES.covering;
      const space = name.startsWith("3d") || shot.hdr ? in3d : SPACES.srgb;
      // The driver filters in 8 bits, which shows at steep edges. A pixel out of place gives about 60.
      await t.test(name, () =>
        assertDraws(readPng(`shots/${name}.png`), formulaOf(shot, space), shot.tolerance ?? { worst: 8 }));
    }

    await t.test("no fog shows where the sprite is clear", () => {
      const topRow = (name) => readPng(`shots/${name}.png`).data.subarray(0, 4 * width);
      assert.deepEqual(topRow("3d fog"), topRow("3d fog alone"));
    });

    await t.test("half-way is nearer the truth than a cross-fade is", () => {
      const truth = readPng("truth/5.png");
      const want = (x, y) => {
        const [r, g, b, a] = truth.data.subarray(4 * (y * width + x)).slice(0, 4);
        return over(SPACES.srgb, [r, g, b].map((byte) => (byte / 255) * (a / 255)), a / 255);
      };
      const drawn = readPng("shots/2d half-way.png");
      const faded = formulaOf(shots["2d half-way"], SPACES.srgb, { strength: 0 });
      assert.ok(errorsOf(drawn, want).mean < errorsOf(drawn, faded).mean);
    });
  });
}
