// The text around the picture: its title, its errors, and the facts of the clip or the sheet.
/* global byId, setText, showMessages, sources, imagesOf, state, shown, timeOf */
/* exported showSourceLabels, showPictureLabels */
"use strict";

function showSourceLabels() {
  const { data, errors, path } = shown.source;
  setText("title", (byId("title").title = data?.name ?? path));
  setText("description", (byId("description").title = data?.description || path));
  document.title = `${errors.length ? "\u26A0 " : ""}${data?.name ?? path} \u2013 fxbake`;
  // An error in any source shows, since the file that was just saved may belong to another.
  const problems = [...new Set([shown.source, ...sources])].flatMap((each) => each.errors);
  showMessages("source", [
    ...problems.map((text) => ({ text })),
    ...(data?.notices ?? []).map((text) => ({ text, isNotice: true })),
  ]);
}

/** @param {Clip} clip */
function clipFacts({ frames, size, fps, loop, value }) {
  return [
    `${size.w} \u00D7 ${size.h}`,
    `${frames.length} frame${frames.length > 1 ? "s" : ""}`,
    `${Number(fps.toFixed(3))} fps`,
    loop ? "loop" : "one-shot",
    value === undefined ? "" : `value ${Number(value.toPrecision(6))}`,
  ];
}

/** @param {Clip} clip */
function sheetFacts(clip) {
  const pages = clip.pages.map((page) => shown.source.pages[page]);
  const bytes = imagesOf(pages).reduce((sum, { width, height }) => sum + 4 * width * height, 0);
  const memory = bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
  return [
    pages.length > 1 ? `${pages.length} pages` : "",
    [...new Set(pages.map(({ color }) => `${color.width} \u00D7 ${color.height}`))].join(", "),
    clip.meta.scale === 1 ? "" : `density ${clip.meta.scale}`,
    clip.frames[0].middle ? "nine-slice" : "",
    `${memory} as RGBA`,
  ];
}

/** @param {Camera | undefined} seen */
function showPictureLabels(seen) {
  const { clip } = shown;
  if (!seen || !clip) return ["facts", "number", "time"].forEach((id) => setText(id, ""));
  const facts = state.mode === "sheet" ? sheetFacts(clip) : clipFacts(clip);
  setText("facts", (byId("facts").title = facts.filter(Boolean).join(" \u00B7 ")));
  setText("zoom", `${Math.round(100 * seen.scale)}%`);
  setText("number", String(clip.first + Math.floor(state.frame)));
  const seconds = clip.start + timeOf(clip, state.frame) / clip.fps;
  setText("time", ` / ${clip.first + clip.frames.length - 1} \u00B7 ${seconds.toFixed(2)} s`);
}
