// Draws the canvas: the picture, and the boxes and the light that lie over it.
/* global view, contextOf, graphics, readout, camera, state, shown, onChange, viewName, loadImages */
/* global imagesOf, project, boxOnSheet, advance */
/* exported startStage, redraw, ringRadius */
"use strict";

const LIGHT_RING = 0.3; // its radius, as a share of the canvas's shorter side
const GUIDE_COLORS = { plain: "#80808080", clip: "#3d9bff", chosen: "#ffa63d", slice: "#5fd38d" };

let isDirty = true;

const redraw = () => void (isDirty = true);
const ringRadius = () => LIGHT_RING * Math.min(view.width, view.height);

/** The light is in front at the centre, level with the sprite on the ring, and behind it beyond. */
function lightDirection() {
  const tilt = (Math.PI / 2) * Math.min(Math.hypot(state.lightX, state.lightY), 2);
  const turn = Math.atan2(-state.lightY, state.lightX);
  return [Math.sin(tilt) * Math.cos(turn), Math.sin(tilt) * Math.sin(turn), Math.cos(tilt)];
}

/** @param {Box[]} boxes in the picture @param {Placement} seen @param {string} color */
function outline(boxes, seen, color, width = 1) {
  const context = contextOf(view);
  context.beginPath();
  for (const { x, y, w, h } of boxes.map((box) => project(box, seen)))
    context.rect(Math.round(x) - width / 2, Math.round(y) - width / 2, w + width, h + width);
  Object.assign(context, { strokeStyle: color, lineWidth: width }).stroke();
}

/** @param {Camera} seen @param {Clip} clip */
function drawFrameBoxes(seen, clip) {
  /** @param {Frame[]} frames */
  const boxes = (frames) => frames.map((frame) => boxOnSheet(frame, clip, seen));
  const onSheet = shown.source.clips.filter(({ pages }) => pages === clip.pages);
  outline(boxes(onSheet.flatMap(({ frames }) => frames)), seen, GUIDE_COLORS.plain);
  outline(boxes(clip.frames), seen, GUIDE_COLORS.clip);
  const frame = clip.frames[state.frame];
  const [box] = boxes([frame]);
  if (frame.middle) {
    const { x, y, w, h } = frame.middle;
    outline([{ ...box, x: box.x + x, w }, { ...box, y: box.y + y, h }], seen, GUIDE_COLORS.slice);
  }
  outline([box], seen, GUIDE_COLORS.chosen, Math.round(2 * devicePixelRatio));
}

/** @param {Point} centre @param {number} radius @param {string} line @param {string} [fill] */
function drawCircle({ x, y }, radius, line, fill) {
  const context = contextOf(view);
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  if (fill) Object.assign(context, { fillStyle: fill }).fill();
  Object.assign(context, { strokeStyle: line, lineWidth: devicePixelRatio }).stroke();
}

function drawLight() {
  const [x, y, radius] = [view.width / 2, view.height / 2, ringRadius()];
  const [line, fill] = lightDirection()[2] < 0 ? ["#fff", "#000"] : ["#000", "#fff"];
  drawCircle({ x, y }, radius, GUIDE_COLORS.plain);
  const light = { x: x + state.lightX * radius, y: y + state.lightY * radius };
  drawCircle(light, 6 * devicePixelRatio, line, fill);
}

/** A finger leaves no cursor behind. @param {Camera} seen */
function drawPin(seen) {
  const pixel = !readout.hovered && readout.pixel(seen);
  if (!pixel) return;
  const centre = project({ x: pixel.x + 0.5, y: pixel.y + 0.5, w: 0, h: 0 }, seen);
  const radius = Math.max(0.75 * seen.scale, 7 * devicePixelRatio);
  drawCircle(centre, radius + devicePixelRatio, "#000");
  drawCircle(centre, radius, "#fff");
}

/** @param {Camera | undefined} seen @returns {string} why there is no picture, or "" */
function paintPicture(seen) {
  const { source, clip } = shown;
  const look = {
    backdrop: state.backdrop, view: viewName(), light: lightDirection(),
    isGreenDown: clip?.meta.maps?.normal?.green === "down",
  };
  if (source.isUnreadable)
    return "The browser could not load this sheet. If it is large, preview less with --density 0.5.";
  return graphics.attempt((painter) => {
    painter.textures.keepOnly(imagesOf(source.pages));
    painter.paint(contextOf(view), seen?.pieces ?? [], seen ?? { scale: 1, left: 0, top: 0 }, look);
    readout.show(seen, painter);
  });
}

/** @returns {Camera | undefined} */
function drawStage() {
  const seen = camera();
  const problem = paintPicture(seen);
  graphics.showProblem(problem);
  if (problem) {
    contextOf(view).clearRect(0, 0, view.width, view.height);
    readout.show();
  } else if (seen && shown.clip) {
    outline(seen.outlines, seen, GUIDE_COLORS.plain);
    if (state.mode === "sheet") drawFrameBoxes(seen, shown.clip);
    if (viewName() === "lit") drawLight();
    drawPin(seen);
  }
  return seen;
}

/** @param {(seen: Camera | undefined) => void} afterDraw */
function startStage(afterDraw) {
  function drawIfDirty() {
    if (isDirty && view.width && view.height) afterDraw(drawStage());
    isDirty = false;
  }
  /** @param {number} before @returns {FrameRequestCallback} */
  const animate = (before) => (now) => {
    requestAnimationFrame(animate(now));
    if (advance(Math.max(0, now - before) / 1000)) redraw();
    drawIfDirty();
  };
  onChange((changes) => {
    redraw();
    if ("source" in changes) loadImages(shown.source, graphics.textureLimit).then(redraw);
  });
  graphics.addEventListener("change", redraw);
  // At once, since a new size clears the canvas.
  new ResizeObserver(() => {
    view.width = Math.round(view.clientWidth * devicePixelRatio);
    view.height = Math.round(view.clientHeight * devicePixelRatio);
    redraw();
    drawIfDirty();
  }).observe(view);
  requestAnimationFrame(animate(performance.now()));
}
