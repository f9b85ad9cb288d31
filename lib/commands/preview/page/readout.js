// The place and value of the pixel that the viewer points at.
/* global byId, setText, state, shown, onChange, viewName, showsMap, contains, pointInPicture */
/* exported readout */
"use strict";

class Readout {
  /** The mouse, on the canvas: the picture moves under it. @type {Point | undefined} */
  hovered;
  /** A tap, in the picture: it moves with it. @type {Point | undefined} */
  pinned;

  constructor() {
    onChange((changes) => {
      if ("source" in changes || "mode" in changes) this.pinned = undefined;
    });
  }

  /** Undefined unless it is in the frame, or on a page. @param {Camera} seen */
  pixel(seen) {
    const point = this.hovered ? pointInPicture(this.hovered, seen) : this.pinned;
    if (!point || !seen.outlines.some((box) => contains(box, point))) return undefined;
    return { x: Math.floor(point.x), y: Math.floor(point.y) };
  }

  /** @param {Camera} seen @param {Point} pixel @param {Painter} painter */
  describe(seen, pixel, painter) {
    const isSheet = state.mode === "sheet";
    // Between two frames, the first piece is the frame whose number shows.
    const index = isSheet ? seen.outlines.findIndex((box) => contains(box, pixel)) : 0;
    const { page, from, to } = seen.pieces[index];
    const stored = { x: pixel.x - to.x + from.x, y: pixel.y - to.y + from.y };
    const isStored = contains(to, pixel);
    const rgba = isStored ? painter.readPixel(page, viewName(), stored) : [0, 0, 0, 0];
    const { x, y } = isSheet ? stored : pixel;
    const parts = [
      isSheet && shown.clip && shown.clip.pages.length > 1 ? `page ${index}` : "",
      `${x}, ${y}`,
      showsMap() ? (isStored ? rgba.join(" ") : "") : `premultiplied ${rgba.join(" ")}`,
      isStored ? "" : "trimmed",
    ];
    return { text: parts.filter(Boolean).join(" \u00B7 "), rgba };
  }

  /** Call it with each picture. @param {Camera} [seen] @param {Painter} [painter] */
  show(seen, painter) {
    const pixel = seen && this.pixel(seen);
    const found = seen && pixel && painter && this.describe(seen, pixel, painter);
    setText("probe", found?.text ?? "");
    byId("probe").style.setProperty("--swatch", `rgb(${found?.rgba.slice(0, 3) ?? "0 0 0"})`);
  }
}

const readout = new Readout();
