// Bakes the test clip into a scratch folder, and compares pictures with its PNG sequence.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const here = fileURLToPath(new URL(".", import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), "fxbake-engines-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const clip = { width: 64, height: 48, frames: 12, fps: 12 };
export const awkwardName = 'a"<b>&';

// `keys` are added to the document.
export function bake(outputs, keys = {}) {
  const document = {
    name: "comet",
    size: [clip.width, clip.height],
    frames: clip.frames,
    fps: clip.fps,
    loop: true,
    layers: [{ effect: join(here, "comet.frag") }],
    outputs,
    ...keys,
  };
  writeFileSync(join(folder, "comet.json"), JSON.stringify(document));
  execFileSync(process.env.FXBAKE, ["bake", "comet.json", "--quiet"], { cwd: folder });
}

export const example = (name) => execFileSync(join(here, "../example"), [name]).toString();

export const launch = (density = 1) =>
  chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: [
      `--force-device-scale-factor=${density}`,
      "--force-color-profile=srgb",
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });

export const decoded = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
export const encoded = (c) => (c <= 0.0031308 ? 12.92 * c : 1.055 * c ** (1 / 2.4) - 0.055);

export const read = (name) => readFileSync(join(folder, name));
export const readPng = (name) => PNG.sync.read(read(name));

bake([{ path: "x1/%d.png" }, { path: "x2/%d.png", density: 2 }]);

// Compares an opaque picture with a frame of the sequence drawn over the background, which an engine
// may do in `linear` light.
export function assertShows(picture, number, options) {
  const { background, linear, density = 1, worst = 2, mean = worst } = options;
  const light = (byte) => (linear ? decoded(byte / 255) : byte);
  const frame = readPng(`x${density}/${number}.png`);
  assert.deepEqual([picture.width, picture.height], [frame.width, frame.height]);
  let largest = 0;
  let sum = 0;
  for (let at = 0; at < frame.data.length; at += 4) {
    const alpha = frame.data[at + 3] / 255;
    background.forEach((under, channel) => {
      const mixed = light(frame.data[at + channel]) * alpha + light(under) * (1 - alpha);
      const want = linear ? 255 * encoded(mixed) : mixed;
      const error = Math.abs(picture.data[at + channel] - want);
      largest = Math.max(largest, error);
      sum += error;
    });
  }
  const average = sum / (3 * frame.width * frame.height);
  assert.ok(largest <= worst && average <= mean, `frame ${number}: ${largest}, mean ${average}`);
}

// Compares a frame of the sequence with a region of a page that is placed at an offset in it.
export function assertRebuilds(number, page, { x, y, width, height, left, top }) {
  const frame = readPng(`x1/${number}.png`);
  const rebuilt = new PNG({ width: frame.width, height: frame.height, fill: true });
  PNG.bitblt(page, rebuilt, x, y, width, height, left, top);
  const shown = ({ data }) => data.map((value, at) => (data[at | 3] ? value : 0));
  assert.ok(shown(rebuilt).equals(shown(frame)), `frame ${number}`);
}
