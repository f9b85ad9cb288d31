// Which frame shows at which time.
/* global state, shown, change, onChange, nearestPlace, wrap */
/* exported timeOf, seek, stepFrame, advance, startPlayback */
"use strict";

const ONE_SHOT_REST = 0.5; // seconds on the last frame, before it plays again

let playhead = 0; // a time, in frames at the clip's rate

/** When a place in the clip is reached, as `playhead` counts. @param {Clip} clip */
function timeOf({ starts }, /** @type {number} */ place) {
  const index = Math.floor(place);
  return starts[index] + (place - index) * (starts[index + 1] - starts[index]);
}

/** @param {Clip} clip @param {number} time */
function placeAt({ starts, frames }, time) {
  const next = starts.findIndex((start) => start > time);
  if (next < 0) return frames.length;
  return next - 1 + (time - starts[next - 1]) / (starts[next] - starts[next - 1]);
}

/** Pauses there. @param {number} frame */
const seek = (frame) => change({ frame: wrap(frame, shown.clip?.frames.length ?? 1), playing: false });

/** To a whole frame. @param {number} direction */
const stepFrame = (direction) =>
  seek(direction > 0 ? Math.floor(state.frame) + 1 : Math.ceil(state.frame) - 1);

/** True if the picture has changed. It is too frequent for `change`. @param {number} seconds */
function advance(seconds) {
  const { clip } = shown;
  if (!state.playing || !clip) return false;
  const rate = clip.fps * state.speed;
  const period = clip.starts[clip.frames.length] + (clip.loop ? 0 : ONE_SHOT_REST * rate);
  playhead = wrap(playhead + seconds * rate, period);
  const before = state.frame;
  state.frame = nearestPlace(clip, placeAt(clip, playhead));
  return state.frame !== before;
}

function startPlayback() {
  onChange((changes) => {
    if (shown.clip && ("frame" in changes || "clip" in changes))
      playhead = timeOf(shown.clip, state.frame);
  });
}
