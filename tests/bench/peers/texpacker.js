// Packs a folder of PNGs with free-tex-packer-core, with the settings of fxbake's packed layout.
// Usage: node texpacker.js FRAMES_DIR OUT_DIR. It writes sheet.png and sheet.json.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { argv } from "node:process";
import packer from "free-tex-packer-core";

const [frames, out] = argv.slice(2);
if (!out) throw new Error("usage: node texpacker.js FRAMES_DIR OUT_DIR");

const images = readdirSync(frames)
  .filter((name) => name.endsWith(".png"))
  .sort()
  .map((name) => ({ path: name, contents: readFileSync(join(frames, name)) }));
const files = await packer.packAsync(images, {
  textureName: "sheet",
  width: 4096,
  height: 4096,
  padding: 1, // on each side, so frames are 2 apart
  extrude: 1,
  allowRotation: false,
  removeFileExtension: true,
});
mkdirSync(out, { recursive: true });
for (const file of files) writeFileSync(join(out, file.name), file.buffer);
