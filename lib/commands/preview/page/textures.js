// The textures of a sheet's pages. A page past the browser's limit is cut into tiles.
/* exported Textures */
"use strict";

/**
 * @typedef {object} Tile
 * @property {Box} own the part of the page that is drawn from it
 * @property {Box} held that and a margin, for the reads that filtering and motion make beyond it
 */

class Textures {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    /** @type {number} */
    this.limit = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    /** @type {Map<HTMLImageElement, Map<string, WebGLTexture>>} */
    this.byImage = new Map();
    gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
  }

  /** The tiles along one side of a page. @param {number} side */
  spans(side) {
    const margin = this.limit >> 4;
    // Short of the limit, since a smaller map's part is rounded outward.
    const step = side <= this.limit ? side : this.limit - 2 * margin - 2;
    return Array.from({ length: Math.ceil(side / step) }, (_, index) => {
      const start = Math.max(index * step - margin, 0);
      const end = Math.min((index + 1) * step + margin, side);
      // The outer tiles reach past the page, so that rounding drops no pixel at its edge.
      const own = index ? index * step : -1;
      const ownEnd = (index + 1) * step < side ? (index + 1) * step : side + 1;
      return { own, ownSize: ownEnd - own, start, size: end - start };
    });
  }

  /** @param {Page} page @returns {Tile[]} */
  tilesOf({ color }) {
    return this.spans(color.height).flatMap((row) => this.spans(color.width).map((column) => ({
      own: { x: column.own, y: row.own, w: column.ownSize, h: row.ownSize },
      held: { x: column.start, y: row.start, w: column.size, h: row.size },
    })));
  }

  /** @param {HTMLImageElement} image @param {Box} part */
  upload(image, { x, y, w, h }) {
    const { gl } = this;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.pixelStorei(gl.UNPACK_SKIP_PIXELS, x);
    gl.pixelStorei(gl.UNPACK_SKIP_ROWS, y);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, w, h, 0, gl.RGBA, gl.UNSIGNED_BYTE, image);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    if (gl.getError() === gl.NO_ERROR) return texture;
    gl.deleteTexture(texture);
    throw new Error(`The browser has no room for a texture of ${w} \u00D7 ${h}. ` +
      "Preview less with --density 0.5, --range or --clip.");
  }

  /**
   * Binds a tile of one of a page's images, which may be smaller than its colour. It throws if the
   * browser refuses the texture.
   * @param {Page} page @param {HTMLImageElement} image @param {Tile} tile
   */
  bind({ color }, image, { held }) {
    const x = Math.floor((held.x * image.width) / color.width);
    const y = Math.floor((held.y * image.height) / color.height);
    const w = Math.ceil(((held.x + held.w) * image.width) / color.width) - x;
    const h = Math.ceil(((held.y + held.h) * image.height) / color.height) - y;
    const parts = this.byImage.get(image) ?? new Map();
    /** @type {WebGLTexture} */
    const texture = parts.get(`${x} ${y}`) ?? this.upload(image, { x, y, w, h });
    this.byImage.set(image, parts.set(`${x} ${y}`, texture));
    this.gl.bindTexture(this.gl.TEXTURE_2D, texture);
    return { texture, x, y };
  }

  /** Frees the textures of all other images. @param {HTMLImageElement[]} images */
  keepOnly(images) {
    for (const [image, parts] of this.byImage) {
      if (images.includes(image)) continue;
      parts.forEach((texture) => this.gl.deleteTexture(texture));
      this.byImage.delete(image);
    }
  }
}
