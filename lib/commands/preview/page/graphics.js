// Owns the WebGL context: says why there is no picture, and comes back from its loss.
/* global Painter, showMessages */
/* exported graphics */
"use strict";

/** It sends "change" when a painter has come or gone. */
class Graphics extends EventTarget {
  /** @type {Painter | undefined} */
  painter;
  problem = "";
  textureLimit = 2048; // until there is a context: the least that WebGL 2 promises

  /** With a new context, since a browser need not restore a lost one. */
  start() {
    const canvas = document.createElement("canvas");
    const gl = canvas.getContext("webgl2", { antialias: false });
    this.gl = gl;
    if (!gl) return this.use(undefined, "This page needs WebGL 2, which is off in this browser.");
    this.textureLimit = gl.getParameter(gl.MAX_TEXTURE_SIZE) ?? this.textureLimit;
    canvas.addEventListener("webglcontextlost", (event) => {
      if (this.gl !== gl) return;
      event.preventDefault(); // or it is never restored
      this.use(undefined, "The browser has taken away this page's WebGL context, as it does when " +
        "the graphics driver restarts or memory runs out. The picture will come back with it.");
    });
    canvas.addEventListener("webglcontextrestored", () => this.open(gl));
    this.open(gl);
  }

  /** @param {WebGL2RenderingContext} gl */
  open(gl) {
    try {
      this.use(new Painter(gl), "");
    } catch (error) {
      this.use(undefined, /** @type {Error} */ (error).message);
    }
  }

  /** @param {Painter | undefined} painter @param {string} problem why there is none */
  use(painter, problem) {
    Object.assign(this, { painter, problem });
    this.dispatchEvent(new Event("change"));
  }

  /** @param {(painter: Painter) => void} job @returns {string} why it failed, or "" */
  attempt(job) {
    try {
      if (this.painter && !this.painter.gl.isContextLost()) job(this.painter);
      return this.problem;
    } catch (error) {
      return /** @type {Error} */ (error).message;
    }
  }

  /** @param {string} text why there is no picture, or "" */
  showProblem(text) {
    const action = this.painter ? undefined : { label: "Try again", run: () => this.start() };
    showMessages("graphics", text ? [{ text, action }] : []);
  }
}

const graphics = new Graphics();
