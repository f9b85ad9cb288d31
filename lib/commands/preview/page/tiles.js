// A page of a sheet that is past the browser's texture limit is cut into tiles.
/* exported cutIntoTiles, tilesOf */
"use strict";

/** @typedef {Point & {pixels: HTMLImageElement | ImageBitmap}} Part of an image, and its corner there */
/**
 * @typedef {object} Tile
 * @property {Box} own the part of the page that is drawn from it
 * @property {Map<HTMLImageElement, Part>} parts of each of the page's images: that and a margin, for
 *   the reads that filtering and motion make beyond it
 */

/** @type {WeakMap<Page, Tile[]>} */
const tilesByPage = new WeakMap();

/** The tiles along one side of a page. @param {number} side @param {number} limit */
function spansAlong(side, limit) {
  const margin = limit >> 4;
  // Short of the limit, since a smaller map's part is rounded outward.
  const step = side <= limit ? side : limit - 2 * margin - 2;
  return Array.from({ length: Math.ceil(side / step) }, (_, index) => {
    const start = Math.max(index * step - margin, 0);
    const end = Math.min((index + 1) * step + margin, side);
    // The outer tiles reach past the page, so that rounding drops no pixel at its edge.
    const own = index ? index * step : -1;
    const ownEnd = (index + 1) * step < side ? (index + 1) * step : side + 1;
    return { own, ownSize: ownEnd - own, start, size: end - start };
  });
}

/**
 * WebGL could upload a part by itself, but Chromium refuses if the whole image is past the limit.
 * @param {HTMLImageElement} image which may be smaller than the page's colour
 * @param {HTMLImageElement} color @param {Box} box in the colour's pixels
 * @returns {Promise<Part>}
 */
async function cutPart(image, color, box) {
  const x = Math.floor((box.x * image.width) / color.width);
  const y = Math.floor((box.y * image.height) / color.height);
  const w = Math.ceil(((box.x + box.w) * image.width) / color.width) - x;
  const h = Math.ceil(((box.y + box.h) * image.height) / color.height) - y;
  const pixels = w === image.width && h === image.height ? image
    : await createImageBitmap(image, x, y, w, h, { premultiplyAlpha: "none", colorSpaceConversion: "none" });
  return { x, y, pixels };
}

/** @param {Page} page whose images have loaded @param {number} limit */
async function cutIntoTiles(page, limit) {
  const tiles = [];
  for (const row of spansAlong(page.color.height, limit)) {
    for (const column of spansAlong(page.color.width, limit)) {
      const box = { x: column.start, y: row.start, w: column.size, h: row.size };
      const parts = new Map();
      for (const image of Object.values(page)) parts.set(image, await cutPart(image, page.color, box));
      tiles.push({ own: { x: column.own, y: row.own, w: column.ownSize, h: row.ownSize }, parts });
    }
  }
  tilesByPage.set(page, tiles);
}

/** @param {Page} page */
const tilesOf = (page) => tilesByPage.get(page) ?? [];
