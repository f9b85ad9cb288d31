// A sheet with maps, and what an engine should draw of it, worked out here from the files.
import assert from "node:assert/strict";
import { bake, clip, decoded, read, readPng } from "./support.js";

export const { width, height } = clip;
export const FRAMES = 8;

// Smoke and a spark that go round in opposite directions, several pixels in each frame.
const orbit = (turn) => [`9 * cos(${turn} * t)`, `6 * sin(${turn} * t)`];
const layers = [
  {
    name: "smoke", effect: "shape", rect: [18, 13, 26, 22], offset: orbit("2 * pi"), opacity: 0.9,
    params: { kind: "ellipse", softness: 5, gradient: ["#d0d8e0", "#506888"] },
  },
  {
    effect: "shape", rect: [27, 19, 10, 10], offset: orbit("-2 * pi"), blend: "add",
    params: { kind: "ellipse", softness: 3, color: "#b05010" },
  },
];

export const bakeOrbit = (outputs, keys) =>
  bake(outputs, { name: "orbit", frames: FRAMES, fps: FRAMES, layers, ...keys });

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const mix = (a, b, share) => a.map((value, at) => value + (b[at] - value) * share);

// Bilinear, at a point of the untrimmed frame. Nothing is read beyond the frame's own region.
function sample(image, page, { frame, spriteSourceSize }, x, y) {
  const place = (at, start, offset, size, scale) =>
    clamp((start + at - offset) * scale - 0.5, start * scale, (start + size) * scale - 1);
  const u = place(x, frame.x, spriteSourceSize.x, frame.w, image.width / page.w);
  const v = place(y, frame.y, spriteSourceSize.y, frame.h, image.height / page.h);
  const texel = (column, row) => {
    const at = 4 * (row * image.width + column);
    return Array.from(image.data.subarray(at, at + 4), (byte) => byte / 255);
  };
  const row = (at) => mix(texel(Math.floor(u), at), texel(Math.ceil(u), at), u % 1);
  return mix(row(Math.floor(v)), row(Math.ceil(v)), v % 1);
}

// Unity's formula, with v up:
//   m(n) = 2 MV(uv(n)).rg - 1
//   out  = mix(C(uv(n) - t m(n) K), C(uv(n+1) + (1 - t) m(n+1) K), t)
// Gives a function from a pixel to its two taps: each has a weight, and its texel of every plane.
export function tapsOf(stem, place, { animation = "orbit", strength = 1 } = {}) {
  const { frames, meta } = JSON.parse(read(`${stem}.sheet.json`));
  const beside = (name) => readPng(stem.replace(/[^/]*$/, name));
  const planes = Object.entries({ color: meta, ...meta.maps });
  const images = Object.fromEntries(planes.map(([name, { image }]) => [name, beside(image)]));
  const keys = meta.clips[animation].frames;
  const t = place % 1;
  const cell = meta.columns ? [meta.size.w / meta.columns, meta.size.h / meta.rows] : [width, height];
  const tap = (later, x, y) => {
    const frame = frames[keys[(Math.floor(place) + later) % keys.length]];
    const texel = (name) => sample(images[name], meta.size, frame, x, y);
    if (images.motion) {
      const [red, green] = texel("motion");
      const travel = (later ? 1 - t : -t) * meta.maps.motion.scale * strength;
      x = clamp(x + travel * (2 * red - 1) * cell[0], 0, width);
      y = clamp(y - travel * (2 * green - 1) * cell[1], 0, height);
    }
    const trim = frame.spriteSourceSize;
    const isKept = x >= trim.x && y >= trim.y && x <= trim.x + trim.w && y <= trim.y + trim.h;
    const texels = Object.fromEntries(planes.map(([name]) => [name, texel(name)]));
    const [r, g, b, a] = texels.color;
    if (meta.alpha === "straight") texels.color = [r * a, g * a, b * a, a];
    return { ...texels, weight: isKept ? (later ? t : 1 - t) : 0 };
  };
  return (x, y) => [0, 1].map((later) => tap(later, x + 0.5, y + 0.5));
}

export const blended = (taps, name) =>
  [0, 1, 2, 3].map((c) => taps.reduce((sum, tap) => sum + tap.weight * tap[name][c], 0));

// Each of the six, weighted by the square of the light's part along its axis. z is to the viewer.
export function sixWay(a, b, [x, y, z]) {
  const [right, top, back, left, bottom, front] = [...a.slice(0, 3), ...b.slice(0, 3)].map(decoded);
  const direct =
    x * x * (x > 0 ? right : left) + y * y * (y > 0 ? top : bottom) + z * z * (z > 0 ? front : back);
  return { direct, mean: (right + top + back + left + bottom + front) / 6 };
}

export function lambert(normal, light) {
  const along = normal.slice(0, 3).map((value) => 2 * value - 1);
  const dot = along.reduce((sum, value, at) => sum + value * light[at], 0);
  return Math.max(dot / Math.hypot(...along), 0);
}

// The largest and the mean error in bytes. `want` gives a pixel's sRGB, from 0 to 1.
export function errorsOf(picture, want) {
  assert.deepEqual([picture.width, picture.height], [width, height]);
  const errors = Array.from({ length: width * height }, (_, at) =>
    want(at % width, Math.floor(at / width)).slice(0, 3).map((value, channel) =>
      Math.abs(picture.data[4 * at + channel] - 255 * clamp(value, 0, 1)))).flat();
  return { worst: Math.max(...errors), mean: errors.reduce((a, b) => a + b) / errors.length };
}

export function assertDraws(picture, want, { worst = 3, mean = 0.5 } = {}) {
  const errors = errorsOf(picture, want);
  assert.ok(errors.worst <= worst && errors.mean <= mean, JSON.stringify(errors));
}
