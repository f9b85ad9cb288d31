// All that the viewer has chosen. It is changed through `change`, which tells the rest of the page.
/* global sources, viewsOf */
/* exported DEFAULTS, FIT, state, shown, change, onChange, offers, viewName, showsMap, isBlending */
/* exported nearestPlace, clamp, wrap */
"use strict";

const DEFAULTS = {
  source: sources[0].path,
  clip: "",
  frame: 0, // has a fraction while frames are blended
  playing: true,
  speed: 1,
  mode: "clip",
  backdrop: "checker",
  zoom: 0, // 0 fits the picture
  x: 0, y: 0, // the point in the middle of the canvas, from the picture's centre
  view: "color",
  blend: "motion",
  lightX: -0.6, lightY: -0.6, // from the canvas's centre, in radii of the ring
};
/** @typedef {typeof DEFAULTS} State */
const FIT = { zoom: 0, x: 0, y: 0 };

const state = { ...DEFAULTS };
/** What the state names, or else the first of each. @type {{source: Source, clip?: Clip}} */
const shown = { source: sources[0] };
/** @type {((changes: Partial<State>) => void)[]} */
const changeListeners = [];

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
/** @param {number} index @param {number} count */
const wrap = (index, count) => ((index % count) + count) % count;

/** @param {string} name */
const offers = (name) => viewsOf(shown.source).some(([offered]) => offered === name);
const viewName = () => (offers(state.view) ? state.view : "color");
const showsMap = () => viewName() !== "color" && viewName() !== "lit";
const isBlending = () =>
  offers("motion") && state.blend !== "off" && state.mode !== "sheet" && !showsMap();

/** That can be shown. A loop blends on to its first frame. @param {Clip} clip */
function nearestPlace({ frames, loop }, /** @type {number} */ place) {
  const last = isBlending() && loop ? frames.length - 1e-6 : frames.length - 1;
  return clamp(isBlending() ? place : Math.floor(place), 0, last);
}

/** @param {(changes: Partial<State>) => void} listener */
const onChange = (listener) => changeListeners.push(listener);

/** @param {Partial<State>} changes */
function change(changes) {
  Object.assign(state, changes);
  shown.source = sources.find(({ path }) => path === state.source) ?? sources[0];
  shown.clip = shown.source.clips.find(({ name }) => name === state.clip) ?? shown.source.clips[0];
  if (shown.clip) state.frame = nearestPlace(shown.clip, state.frame);
  for (const listener of changeListeners) listener(changes);
}
