// Where the parts of a sheet go to make a picture: one frame, two blended, or all the pages.
/* exported layOutFrame, layOutBlend, layOutSheet, boxOnSheet, contains, overlaps, project */
"use strict";

/**
 * @typedef {object} Piece
 * @property {Page} page
 * @property {Box} from in the pixels of the page's colour
 * @property {Box} to in the picture
 * @property {Blend} [blend]
 */
/**
 * A frame's part in a picture that lies between two frames.
 * @typedef {object} Blend
 * @property {number} weight
 * @property {number[]} travel pixels that a motion vector of 1 has moved it, along x and y
 * @property {Box} bounds of the frame before it was trimmed, placed as `from` is
 */
/** @typedef {{size: Size, outlines: Box[], pieces: Piece[]}} Layout in the sheet's pixels */
/** @typedef {{scale: number, left: number, top: number}} Placement of a picture on a canvas */

const PAGE_GAP = 32;

/** @param {Source} source @param {Clip} clip @param {number} index @returns {Layout} */
function layOutFrame(source, { size, frames }, index) {
  const { page, box, trim } = frames[index];
  return {
    size,
    outlines: [{ x: 0, y: 0, ...size }],
    pieces: [{ page: source.pages[page], from: box, to: trim }],
  };
}

/**
 * The picture at a place between two frames.
 * @param {Source} source @param {Clip} clip @param {number} place
 * @param {boolean} moves along the motion vectors; otherwise it is a cross-fade
 * @returns {Layout}
 */
function layOutBlend(source, clip, place, moves) {
  const index = Math.floor(place);
  const share = place - index;
  const { scale = 0, cell = clip.size } = clip.meta.maps?.motion ?? {};
  const pieces = [0, 1].map((later) => {
    const [piece] = layOutFrame(source, clip, (index + later) % clip.frames.length).pieces;
    const { from, to } = piece;
    const travel = [cell.w, cell.h].map((side) => (moves ? (share - later) * scale * side : 0));
    const bounds = { x: from.x - to.x, y: from.y - to.y, ...clip.size };
    return { ...piece, blend: { weight: later ? share : 1 - share, travel, bounds } };
  });
  return { ...layOutFrame(source, clip, index), pieces };
}

/** The clip's sheet, with its pages in a square. @param {Source} source @param {Clip} clip */
function layOutSheet(source, clip) {
  const pages = clip.pages.map((page) => source.pages[page]);
  const columns = Math.ceil(Math.sqrt(pages.length));
  const stepX = Math.max(...pages.map(({ color }) => color.width)) + PAGE_GAP;
  const stepY = Math.max(...pages.map(({ color }) => color.height)) + PAGE_GAP;
  const pieces = pages.map((page, at) => {
    const from = { x: 0, y: 0, w: page.color.width, h: page.color.height };
    const to = { ...from, x: (at % columns) * stepX, y: Math.floor(at / columns) * stepY };
    return { page, from, to };
  });
  const outlines = pieces.map(({ to }) => to);
  const w = Math.max(...outlines.map((box) => box.x + box.w));
  const h = Math.max(...outlines.map((box) => box.y + box.h));
  return /** @type {Layout} */ ({ size: { w, h }, outlines, pieces });
}

/** @param {Frame} frame @param {Clip} clip @param {Layout} sheet that clip's */
function boxOnSheet({ page, box }, { pages }, { outlines }) {
  const corner = outlines[pages.indexOf(page)];
  return { ...box, x: corner.x + box.x, y: corner.y + box.y };
}

/** @param {Box} box @param {Point} point */
function contains(box, { x, y }) {
  return x >= box.x && y >= box.y && x < box.x + box.w && y < box.y + box.h;
}

/** @param {Box} a @param {Box} b */
function overlaps(a, b) {
  return a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;
}

/** @param {Box} box @param {Placement} placement */
function project({ x, y, w, h }, { scale, left, top }) {
  return { x: left + x * scale, y: top + y * scale, w: w * scale, h: h * scale };
}
