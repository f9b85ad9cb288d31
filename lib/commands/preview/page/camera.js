// Where the picture lies on the canvas: fitting, zooming and panning. Points on the canvas are in
// its own pixels, which are the screen's.
/* global view, state, shown, change, isBlending, clamp, layOutSheet, layOutBlend, layOutFrame */
/* exported ZOOM_LIMITS, camera, pointInPicture, moveCamera, stepZoom */
"use strict";

/** @typedef {Layout & Placement & Point} Camera its point is the state's, kept on the picture */

/** @type {[number, number]} */
const ZOOM_LIMITS = [0.01, 256];
const ZOOM_STEPS = [
  1 / 64, 1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 3, 1 / 2, 2 / 3, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128, 256,
];
const FIT_MARGIN = 48;

/** A whole number where it enlarges, so that all pixels are alike. @param {Size} size */
function fitScale({ w, h }) {
  const margin = FIT_MARGIN * devicePixelRatio;
  const scale = Math.min((view.width - margin) / w, (view.height - margin) / h);
  return clamp(scale > 1 ? Math.floor(scale) : scale, ...ZOOM_LIMITS);
}

/** Undefined until there is a picture. @returns {Camera | undefined} */
function camera() {
  const { source, clip } = shown;
  if (!clip || !source.pages.length) return undefined;
  const layout = state.mode === "sheet" ? layOutSheet(source, clip)
    : isBlending() ? layOutBlend(source, clip, state.frame, state.blend === "motion")
    : layOutFrame(source, clip, Math.floor(state.frame));
  const { w, h } = layout.size;
  const scale = state.zoom || fitScale(layout.size);
  // Some of the picture always stays in sight.
  const reachX = w / 2 + (0.45 * view.width) / scale;
  const reachY = h / 2 + (0.45 * view.height) / scale;
  const x = clamp(state.x, -reachX, reachX);
  const y = clamp(state.y, -reachY, reachY);
  const left = Math.round(view.width / 2 - (w / 2 + x) * scale);
  const top = Math.round(view.height / 2 - (h / 2 + y) * scale);
  return { ...layout, scale, left, top, x, y };
}

/** @param {Point} point on the canvas @param {Placement} placement */
function pointInPicture({ x, y }, { left, top, scale }) {
  return { x: (x - left) / scale, y: (y - top) / scale };
}

/**
 * Brings what is at one point of the canvas to another, and enlarges it.
 * @param {Point} from @param {Point} to @param {number} factor
 */
function moveCamera(from, to, factor) {
  const seen = camera();
  if (!seen) return;
  // Without the rounding error of a product, since 200% must be exact.
  const zoom = factor === 1 ? seen.scale
    : clamp(Number((seen.scale * factor).toPrecision(9)), ...ZOOM_LIMITS);
  const x = seen.x + (from.x - view.width / 2) / seen.scale - (to.x - view.width / 2) / zoom;
  const y = seen.y + (from.y - view.height / 2) / seen.scale - (to.y - view.height / 2) / zoom;
  change({ zoom, x, y });
}

/** @param {number} direction @param {Point} [fixed] the point of the canvas that stays */
function stepZoom(direction, fixed = { x: view.width / 2, y: view.height / 2 }) {
  const scale = camera()?.scale ?? 1;
  const beyond = ZOOM_STEPS.filter((zoom) => (zoom - scale) * direction > 1e-6);
  moveCamera(fixed, fixed, (beyond.at(direction > 0 ? 0 : -1) ?? scale) / scale);
}
