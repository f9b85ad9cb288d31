// raylib and SDL 3 draw a packed sheet of two pages by its header, and by the code of docs/engines.md.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertShows, bake, clip, example, folder, readPng } from "../support.js";
import { libraries, run, usr } from "./support.js";

const background = [40, 90, 60];
const programs = {
  raylib: `
#include "raylib.h"
#include "rlgl.h"
${example("raylib")}
int main(void) {
    InitWindow(${clip.width}, ${clip.height}, "");
    Texture2D pages[] = {LoadTexture(fire_pages[0].image), LoadTexture(fire_pages[1].image)};
    for (int i = 0; i < ${clip.frames}; i++) {
        BeginDrawing();
        ClearBackground((Color){${background}, 255});
        draw_fire(pages, (i + 0.5) / ${clip.fps}, 0, 0);
        rlDrawRenderBatchActive();
        ExportImage(LoadImageFromScreen(), TextFormat("shot%d.png", i));
        EndDrawing();
    }
}`,
  SDL3: `
#include "SDL3/SDL.h"
${example("sdl")}
int main(void) {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Init(SDL_INIT_VIDEO);
    if (!SDL_CreateWindowAndRenderer("", ${clip.width}, ${clip.height}, 0, &window, &renderer))
        return 1;
    SDL_Texture *pages[2];
    for (int i = 0; i < 2; i++)
        pages[i] = SDL_CreateTextureFromSurface(renderer, SDL_LoadPNG(fire_pages[i].image));
    for (int i = 0; i < ${clip.frames}; i++) {
        char name[32];
        SDL_snprintf(name, sizeof name, "shot%d.png", i);
        SDL_SetRenderDrawColor(renderer, ${background}, 255);
        SDL_RenderClear(renderer);
        draw_fire(renderer, pages, (i + 0.5) / ${clip.fps}, 0, 0);
        if (!SDL_SavePNG(SDL_RenderReadPixels(renderer, NULL), name))
            return 1;
    }
}`,
};
// Only these, since the compiler must keep to its own C library's headers.
for (const header of ["raylib.h", "rlgl.h", "SDL3"])
  symlinkSync(join(usr, "include", header), join(folder, header));

for (const [library, program] of Object.entries(programs))
  for (const alpha of ["straight", "premultiplied"])
    test(`${library} draws ${alpha} alpha`, () => {
      bake([{ path: "fire.png", layout: "packed", max_size: 100, alpha, meta: ["c"] }], { name: "fire" });
      assert.ok(existsSync(join(folder, "fire.page1.png")));
      writeFileSync(join(folder, "main.c"), example("c-header") + program);
      const link = [join(libraries, `lib${library}.so`), "-Wl,--allow-shlib-undefined"];
      execFileSync("cc", ["-I.", "-Wall", "-Werror", "main.c", ...link, "-o", "main"], { cwd: folder });
      run("./main");
      for (let number = 0; number < clip.frames; number++)
        assertShows(readPng(`shot${number}.png`), number, { background });
    });
