// Programs run on the C library and the drivers that were unpacked with them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { env } from "node:process";
import { folder } from "../support.js";

const find = (within, pattern) => join(within, readdirSync(within).find((name) => pattern.test(name)));
export const usr = join(env.GODOT_ROOT, "usr");
export const libraries = find(join(usr, "lib"), /-linux-gnu/);

export function run(program, ...words) {
  const VK_DRIVER_FILES = find(join(usr, "share/vulkan/icd.d"), /^lvp/);
  const { PATH, DISPLAY, XAUTHORITY } = env;
  const { status, stdout, stderr } = spawnSync(
    find(libraries, /^ld-linux/),
    ["--library-path", `${libraries}:${libraries}/pulseaudio`, program, ...words],
    {
      env: { PATH, DISPLAY, XAUTHORITY, VK_DRIVER_FILES, HOME: join(folder, ".home") },
      cwd: folder,
      encoding: "utf8",
      maxBuffer: 1 << 26,
      timeout: 600_000,
    },
  );
  assert.equal(status, 0, stderr);
  assert.doesNotMatch(stderr, /ERROR/);
  return stdout;
}

// A script that fails does not end the program, so a count of frames does.
export const godot = (...words) =>
  run(join(usr, "bin/godot"), "--path", folder, "--audio-driver", "Dummy", "--quit-after", "1000", ...words);
