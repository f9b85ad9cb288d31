import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertRebuilds, awkwardName, bake, clip, example, folder, readPng } from "./support.js";

const name = `${awkwardName} ??/ é`;
bake([{ path: "2d-fx.png", layout: "packed", max_size: 100, meta: ["c"] }], { name });
bake([{ path: "ui.png", pivot: [0.5, 1], nine_slice: [1, 2, 3, 4], meta: ["c"] }], {
  variants: { "a-b": {}, a_b: {} },
});
bake([{ path: "fire.png", layout: "packed", max_size: 100, meta: ["c"] }], { name: "fire" });

const program = String.raw`
${example("c-header")}
#include "2d-fx.h"
#include "ui.h"
#include <stdio.h>

int main(void)
{
    const fxbake_animation *animation = &sheet_2d_fx_animations[0];
    printf("%s\n%g %d %d\n", animation->name, animation->fps, animation->loop, UI_ANIM_COMET_A_B_1);
    for (int i = 0; i < 2 * animation->count; i++) {
        const fxbake_frame *frame = fire_at((i + 0.5) / animation->fps);
        printf("%s %d %d %d %d %d %d\n", fire_pages[frame->page].image, frame->x, frame->y,
               frame->width, frame->height, frame->offset_x, frame->offset_y);
    }
    return 0;
}
`;
writeFileSync(join(folder, "main.c"), program);

for (const [compiler, language, standard] of [["cc", "c", "c99"], ["c++", "c++", "c++11"]])
  test(`three headers compile together as ${standard}, and locate every frame`, () => {
    const strict = [`-std=${standard}`, "-pedantic", "-Wall", "-Wextra", "-Werror"];
    execFileSync(compiler, [...strict, "-x", language, "main.c", "-o", "main"], { cwd: folder });
    const lines = execFileSync(join(folder, "main")).toString().trimEnd().split("\n");
    assert.deepEqual(lines.splice(0, 2), [name, `${clip.fps} 1 1`]);
    assert.equal(lines.length, 2 * clip.frames);
    lines.forEach((line, number) => {
      const [image, ...fields] = line.split(" ");
      const [x, y, width, height, left, top] = fields.map(Number);
      assertRebuilds(number % clip.frames, readPng(image), { x, y, width, height, left, top });
    });
  });
