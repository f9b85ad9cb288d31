// The mouse, fingers and pens on the canvas.
/* global view, state, shown, change, viewName, camera, pointInPicture, moveCamera, stepZoom */
/* global readout, redraw, ringRadius, contains, boxOnSheet */
/* exported listenToPointer */
"use strict";

// How far a press may move and still be a tap, in CSS pixels.
const TAP_SLOP = { mouse: 4, touch: 10 };
const WHEEL_STEP = 40; // a touchpad sends many smaller ones

/** Where each pointer that is down was last. @type {Map<number, Point>} */
const pressed = new Map();
let isTap = false;
let wheelTravel = 0;

/** @param {MouseEvent} event */
function pointOnCanvas({ clientX, clientY }) {
  const { left, top } = view.getBoundingClientRect();
  return { x: (clientX - left) * devicePixelRatio, y: (clientY - top) * devicePixelRatio };
}

/** @param {Point} a @param {Point} b */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
/** @param {Point} a @param {Point} b */
const midpoint = (a, b) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });

/** @param {Point} point */
function moveLight({ x, y }) {
  change({ lightX: (x - view.width / 2) / ringRadius(), lightY: (y - view.height / 2) / ringRadius() });
}

/** @param {Point} at in the picture @param {Camera} seen @param {Clip} clip */
function pickFrame(at, seen, clip) {
  const onSheet = shown.source.clips.filter(({ pages }) => pages === clip.pages);
  for (const { name, frames } of [clip, ...onSheet]) {
    const frame = frames.findIndex((candidate) => contains(boxOnSheet(candidate, clip, seen), at));
    if (frame >= 0) return change({ clip: name, frame, playing: false });
  }
}

/** @param {PointerEvent} event */
function tap(event) {
  const seen = camera();
  if (!seen || !shown.clip) return;
  const at = pointInPicture(pointOnCanvas(event), seen);
  if (state.mode === "sheet") pickFrame(at, seen, shown.clip);
  if (event.pointerType === "mouse") return;
  readout.pinned = seen.outlines.some((box) => contains(box, at)) ? at : undefined;
  if (viewName() === "lit") moveLight(pointOnCanvas(event));
  redraw();
}

/** @param {PointerEvent} event @param {Point} from @param {Point} to */
function drag({ pointerId, pointerType }, from, to) {
  const slop = TAP_SLOP[pointerType === "mouse" ? "mouse" : "touch"] * devicePixelRatio;
  if (isTap && distance(from, to) < slop) return;
  isTap = false;
  pressed.set(pointerId, to);
  const [, other] = [...pressed].find(([id]) => id !== pointerId) ?? [];
  if (other) {
    const factor = Math.max(distance(to, other), 1) / Math.max(distance(from, other), 1);
    moveCamera(midpoint(from, other), midpoint(to, other), factor);
  } else if (pointerType === "touch" && viewName() === "lit") {
    moveLight(to); // a finger cannot hover
  } else {
    moveCamera(from, to, 1);
  }
}

/** @param {PointerEvent} event */
function answerMove(event) {
  const point = pointOnCanvas(event);
  const from = pressed.get(event.pointerId);
  readout.hovered = event.pointerType === "touch" ? undefined : point;
  redraw();
  if (from) drag(event, from, point);
  else if (readout.hovered && viewName() === "lit") moveLight(point);
}

/** @param {WheelEvent} event */
function answerWheel(event) {
  event.preventDefault();
  const point = pointOnCanvas(event);
  const delta = event.deltaMode === event.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * WHEEL_STEP;
  // A pinch on a touchpad comes as small steps with Ctrl.
  if (event.ctrlKey && Math.abs(delta) < WHEEL_STEP) return moveCamera(point, point, Math.exp(-delta / 100));
  wheelTravel += delta;
  if (Math.abs(wheelTravel) < WHEEL_STEP) return;
  stepZoom(-Math.sign(wheelTravel), point);
  wheelTravel = 0;
}

function listenToPointer() {
  view.onpointerdown = (event) => {
    if (event.button > 1 || pressed.size === 2) return;
    if (event.pointerType === "touch") readout.hovered = undefined;
    isTap = pressed.size === 0 && event.button === 0;
    pressed.set(event.pointerId, pointOnCanvas(event));
    view.setPointerCapture(event.pointerId);
  };
  view.onpointermove = answerMove;
  view.onpointerup = (event) => void (pressed.delete(event.pointerId) && isTap && tap(event));
  view.onpointercancel = (event) => void pressed.delete(event.pointerId);
  view.onpointerleave = () => {
    readout.hovered = undefined;
    redraw();
  };
  view.onwheel = answerWheel;
}
