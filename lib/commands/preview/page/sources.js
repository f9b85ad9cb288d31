// The sources that the page carries: their clips, and the pages of their sheets.
/* global cutIntoTiles */
/* exported VIEW_TITLES, sources, loadImages, imagesOf, viewsOf */
"use strict";

/**
 * What commands/preview/data.c writes.
 * @typedef {object} PreviewData
 * @property {string} name
 * @property {string} description
 * @property {string[]} notices
 * @property {ClipData[]} clips
 * @property {PageData[]} sheets each page's metadata
 * @property {Record<string, string>} images the URL for each file's name
 */
/**
 * @typedef {object} ClipData
 * @property {string} name
 * @property {string} animation its name in the metadata
 * @property {number} first the number of its first frame
 * @property {number} start that frame's time in the document
 * @property {number[]} [starts] of frames that differ in length, and then the last one's end
 */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {{w: number, h: number}} Size */
/** @typedef {Point & Size} Box */
/** @typedef {{fps: number, loop: boolean, size: Size, value?: number, frames: string[]}} Timing */
/** @typedef {Record<string, {image: string, scale?: number, cell?: Size, green?: string}>} Maps */
/**
 * @typedef {object} PageData
 * @property {Record<string, {frame: Box, spriteSourceSize: Box, scale9Borders?: Box}>} frames
 * @property {{image: string, scale: number, maps?: Maps, clips?: Record<string, Timing>}} meta
 */
/**
 * @typedef {object} Frame
 * @property {number} page
 * @property {Box} box on that page
 * @property {Box} trim where that box lies in the whole frame
 * @property {Box} [middle] of a nine-slice
 */
/**
 * @typedef {object} ClipPlace
 * @property {Frame[]} frames
 * @property {number[]} starts in frames at its `fps`
 * @property {number[]} pages of the sheet that it is on
 * @property {PageData["meta"]} meta of that sheet
 */
/** @typedef {Omit<Timing, "frames"> & ClipData & ClipPlace} Clip */
/** @typedef {Record<string, HTMLImageElement>} Page "color", and each map by its name */
/**
 * @typedef {object} Source
 * @property {string} path
 * @property {string[]} errors
 * @property {PreviewData | null} data
 * @property {Clip[]} clips
 * @property {Page[]} pages empty until they are loaded
 * @property {Promise<void>} [loading]
 * @property {boolean} [isUnreadable] the browser could not load its images
 */

const VIEW_TITLES = {
  "color": "Colour", "lit": "Lit", "motion": "Motion", "six-way-a": "Six-way A",
  "six-way-b": "Six-way B", "normal": "Normal", "emissive": "Emissive", "depth": "Depth",
};

/** @param {PreviewData} data @returns {Clip[]} */
function clipsOf({ clips, sheets }) {
  /** @type {Map<string, Frame>} */
  const byKey = new Map();
  sheets.forEach(({ frames }, page) => {
    for (const [key, { frame, spriteSourceSize, scale9Borders }] of Object.entries(frames))
      byKey.set(key, { page, box: frame, trim: spriteSourceSize, middle: scale9Borders });
  });
  /** @param {Timing} timing */
  const framesOf = ({ frames }) => frames.flatMap((key) => byKey.get(key) ?? []);

  // The first page of each sheet lists its clips.
  const byAnimation = new Map(sheets.flatMap(({ meta }) => {
    const timings = Object.entries(meta.clips ?? {});
    const used = timings.flatMap(([, timing]) => framesOf(timing).map(({ page }) => page));
    const pages = [...new Set(used)].sort((a, b) => a - b);
    return timings.map(([name, timing]) => [name, { ...timing, frames: framesOf(timing), pages, meta }]);
  }));
  return clips.flatMap((clip) => {
    const stored = byAnimation.get(clip.animation);
    if (!stored) return [];
    return { starts: [...stored.frames.keys(), stored.frames.length], ...stored, ...clip };
  });
}

/** @type {Source[]} */
const sources = Array.from(document.querySelectorAll("script.source"), (element) => {
  const source = JSON.parse(element.textContent ?? "");
  return { ...source, clips: source.data ? clipsOf(source.data) : [], pages: [] };
});

/** @param {Page[]} pages */
const imagesOf = (pages) => pages.flatMap((page) => Object.values(page));

/** @param {PreviewData} data @param {number} textureLimit @returns {Promise<Page[]>} */
async function loadPages({ sheets, images }, textureLimit) {
  const pages = sheets.map(({ meta }) => {
    const files = Object.entries({ color: meta, ...meta.maps });
    return Object.fromEntries(
      files.map(([name, { image }]) => [name, Object.assign(new Image(), { src: images[image] })]),
    );
  });
  await Promise.all(imagesOf(pages).map((image) =>
    new Promise((onload, onerror) => Object.assign(image, { onload, onerror }))));
  for (const page of pages) await cutIntoTiles(page, textureLimit);
  return pages;
}

/** Sets its `pages`, or `isUnreadable`. @param {Source} source @param {number} textureLimit */
async function loadImages(source, textureLimit) {
  if (!source.data) return;
  await (source.loading ??= loadPages(source.data, textureLimit).then(
    (pages) => void (source.pages = pages),
    () => void (source.isUnreadable = true),
  ));
}

/** The name and title of each way to show it. @param {Source} source */
function viewsOf({ data }) {
  const maps = data?.sheets[0].meta.maps ?? {};
  const lit = maps["six-way-a"] ?? maps.normal;
  /** @type {Record<string, unknown>} */
  const offered = { ...maps, color: true, lit };
  return Object.entries(VIEW_TITLES).filter(([name]) => offered[name]);
}
