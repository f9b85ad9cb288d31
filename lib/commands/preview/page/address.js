// Keeps the state in the address, so that a link or a reload opens at the same place.
/* global BACKDROPS, VIEW_TITLES, DEFAULTS, ZOOM_LIMITS, sources, state, shown, change, onChange */
/* global showMessages */
/* exported keepInAddress, writeAddress */
"use strict";

const SAVE_MILLISECONDS = 200; // browsers limit how often the address may change
let saveTimer = 0;

/** @typedef {(text: string, state: State) => unknown} Parser gives undefined for what is wrong */

/** @param {string[]} names @returns {Parser} */
const oneOf = (names) => (text) => names.find((name) => name === text);
/** @param {number} low @param {number} high @returns {Parser} */
const between = (low, high) => (text) =>
  (text.trim() && Number(text) >= low && Number(text) <= high ? Number(text) : undefined);

/** In this order, since a clip is looked for in the source. @type {Record<keyof State, Parser>} */
const PARSERS = {
  source: oneOf(sources.map(({ path }) => path)),
  clip(text, { source }) {
    const clips = sources.find(({ path }) => path === source)?.clips ?? [];
    return text === "" || clips.some(({ name }) => name === text) ? text : undefined;
  },
  frame: between(0, 1e9),
  playing: (text) => (/^(true|1)$/.test(text) ? true : /^(false|0)$/.test(text) ? false : undefined),
  speed: between(0.01, 10),
  mode: oneOf(["clip", "sheet"]),
  backdrop: oneOf(Object.keys(BACKDROPS)),
  zoom: (text, parsed) => between(0, 0)(text, parsed) ?? between(...ZOOM_LIMITS)(text, parsed),
  x: between(-1e9, 1e9),
  y: between(-1e9, 1e9),
  view: oneOf(Object.keys(VIEW_TITLES)),
  blend: oneOf(["motion", "fade", "off"]),
  lightX: between(-1e9, 1e9),
  lightY: between(-1e9, 1e9),
};

/** What the link leaves out, or has wrong, takes its default. @param {string} link */
function followLink(link) {
  const given = new URLSearchParams(new URL(link).hash.slice(1));
  const parsed = { ...DEFAULTS };
  const ignored = [];
  for (const [key, parse] of Object.entries(PARSERS)) {
    const text = given.get(key);
    if (text === null) continue;
    const value = parse(text, parsed);
    if (value === undefined) ignored.push(`${key}=${text}`);
    else Object.assign(parsed, { [key]: value });
  }
  change(parsed);
  const text = `This page has no ${ignored.join(" or ")}, so that part of the link was ignored.`;
  showMessages("link", []);
  if (ignored.length) showMessages("link", [{ text, isNotice: true }]);
}

function writeAddress() {
  clearTimeout(saveTimer);
  // The clip's name outlasts a source that lacks it, but must not reach a link.
  const clip = shown.clip?.name === state.clip ? state.clip : "";
  const pairs = Object.entries({ ...state, clip })
    .filter(([key, value]) => value !== DEFAULTS[/** @type {keyof State} */ (key)])
    .map(([key, value]) => [key, String(value)]);
  history.replaceState(history.state, "", `#${new URLSearchParams(pairs)}`);
}

function keepInAddress() {
  onChange(() => {
    clearTimeout(saveTimer);
    saveTimer = setTimeout(writeAddress, SAVE_MILLISECONDS);
  });
  // From the event, since a pending save may have replaced the address by now.
  addEventListener("hashchange", ({ newURL }) => followLink(newURL));
  followLink(location.href);
}
