// Draws parts of premultiplied sheets and their maps over a backdrop. It takes WebGL, since a 2D
// canvas would multiply by alpha again and lose additive light.
/* global SAMPLERS, VERTEX_SHADER, FRAGMENT_SHADER, Textures, tilesOf, contains, overlaps, project */
/* exported Painter, BACKDROPS */
"use strict";

/**
 * @typedef {object} Look
 * @property {string} backdrop
 * @property {string} [view] one of a Page's names, or "lit"
 * @property {number[]} [light] the direction to it
 * @property {boolean} [isGreenDown] in the normal map
 */

/** The two colours of each checker. @type {Record<string, number[]>} */
const BACKDROPS = {
  checker: [46, 48, 54, 62, 65, 72],
  dark: [0, 0, 0, 0, 0, 0],
  light: [240, 240, 240, 240, 240, 240],
};

class Painter {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.textures = new Textures(gl);
    this.program = gl.createProgram();
    this.attach(gl.VERTEX_SHADER, VERTEX_SHADER);
    this.attach(gl.FRAGMENT_SHADER, FRAGMENT_SHADER);
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS))
      throw new Error(`The browser refused this page's shader: ${gl.getProgramInfoLog(this.program)}`);
    gl.useProgram(this.program);
    gl.enable(gl.BLEND);
    SAMPLERS.forEach(([, sampler], unit) => gl.uniform1i(this.uniform(sampler), unit));
  }

  /** @param {number} kind @param {string} code */
  attach(kind, code) {
    const shader = /** @type {WebGLShader} */ (this.gl.createShader(kind));
    this.gl.shaderSource(shader, code);
    this.gl.compileShader(shader);
    this.gl.attachShader(this.program, shader);
  }

  /** @param {string} name */
  uniform(name) {
    return this.gl.getUniformLocation(this.program, name);
  }

  /** @param {string} name @param {Box} box */
  setBox(name, { x, y, w, h }) {
    this.gl.uniform4f(this.uniform(name), x, y, w, h);
  }

  /** @param {Box} from @param {Box} to @param {number} square of a checker; 0 draws the texture */
  drawBox(from, to, square) {
    const { gl } = this;
    this.setBox("from", from);
    this.setBox("to", to);
    gl.uniform1f(this.uniform("square"), square);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  }

  /** @param {Page} page @param {Tile} tile @param {string} view */
  bindTile(page, tile, view) {
    const { gl } = this;
    SAMPLERS.forEach(([name, sampler], unit) => {
      const own = (name === "color" && page[view]) || page[name];
      const image = own ?? page.color;
      gl.activeTexture(gl.TEXTURE0 + unit);
      const { x, y } = this.textures.bind(image, tile);
      this.setBox(`${sampler}_part`, { x, y, w: image.width, h: image.height });
      gl.uniform1i(this.uniform(`has_${sampler}`), Number(Boolean(own)));
    });
    this.setBox("tile", tile.own);
  }

  /** @param {Piece} piece @param {Placement} placement @param {string} view */
  drawPiece({ page, from, to, blend }, placement, view) {
    const { gl } = this;
    this.setBox("bounds", blend?.bounds ?? from);
    gl.uniform2f(this.uniform("page"), page.color.width, page.color.height);
    gl.uniform1i(this.uniform("is_blended"), Number(Boolean(blend)));
    gl.uniform1f(this.uniform("weight"), blend?.weight ?? 1);
    gl.uniform2fv(this.uniform("travel"), blend?.travel ?? [0, 0]);
    for (const tile of tilesOf(page).filter(({ own }) => overlaps(own, from))) {
      this.bindTile(page, tile, view);
      this.drawBox(from, project(to, placement), 0);
    }
  }

  /**
   * Adds up the pieces, and puts the backdrop behind them.
   * @param {CanvasRenderingContext2D} target @param {Piece[]} pieces @param {Placement} placement
   * @param {Look} look
   */
  paint(target, pieces, placement, { backdrop, view = "color", light = [0, 0, 1], isGreenDown }) {
    const { gl } = this;
    const { width, height } = target.canvas;
    if (gl.canvas.width !== width || gl.canvas.height !== height)
      Object.assign(gl.canvas, { width, height });
    // A canvas past the browser's limit gets a smaller buffer.
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.uniform2f(this.uniform("target"), width, height);
    gl.uniform3fv(this.uniform("shades"), BACKDROPS[backdrop].map((channel) => channel / 255));
    gl.uniform3fv(this.uniform("light"), light);
    gl.uniform1f(this.uniform("green_up"), isGreenDown ? -1 : 1);
    gl.uniform1i(this.uniform("is_lit"), Number(view === "lit"));
    gl.uniform1i(this.uniform("is_map"), Number(view !== "lit" && view !== "color"));
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.blendFunc(gl.ONE, gl.ONE);
    for (const piece of pieces) this.drawPiece(piece, placement, view);
    const whole = { x: 0, y: 0, w: width, h: height };
    gl.blendFunc(gl.ONE_MINUS_DST_ALPHA, gl.ONE);
    this.drawBox(whole, whole, Math.round(10 * devicePixelRatio));
    target.drawImage(gl.canvas, 0, 0, width, height);
  }

  /** The stored RGBA. @param {Page} page @param {string} view @param {Point} at in its colour */
  readPixel(page, view, at) {
    const { gl, textures } = this;
    const image = page[view] ?? page.color;
    const [tile] = tilesOf(page).filter(({ own }) => contains(own, at));
    const { texture, x, y } = textures.bind(image, tile);
    const column = Math.floor(((at.x + 0.5) * image.width) / page.color.width);
    const row = Math.floor(((at.y + 0.5) * image.height) / page.color.height);
    const framebuffer = gl.createFramebuffer();
    const pixel = new Uint8Array(4);
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    gl.readPixels(column - x, row - y, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    gl.deleteFramebuffer(framebuffer);
    return [...pixel];
  }
}
