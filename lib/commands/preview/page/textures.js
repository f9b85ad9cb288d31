// The textures of a sheet's tiles.
/* exported Textures */
"use strict";

class Textures {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    /** @type {Map<HTMLImageElement, Map<Tile, WebGLTexture>>} */
    this.byImage = new Map();
    gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
  }

  /** @param {Part["pixels"]} pixels */
  upload(pixels) {
    const { gl } = this;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    if (gl.getError() === gl.NO_ERROR) return texture;
    gl.deleteTexture(texture);
    throw new Error(`The browser has no room for a texture of ${pixels.width} \u00D7 ${pixels.height}. ` +
      "Preview less with --density 0.5, --range or --clip.");
  }

  /**
   * Binds a tile of one of a page's images. It throws if the browser refuses the texture.
   * @param {HTMLImageElement} image @param {Tile} tile
   */
  bind(image, tile) {
    const { x, y, pixels } = /** @type {Part} */ (tile.parts.get(image));
    const byTile = this.byImage.get(image) ?? new Map();
    /** @type {WebGLTexture} */
    const texture = byTile.get(tile) ?? this.upload(pixels);
    this.byImage.set(image, byTile.set(tile, texture));
    this.gl.bindTexture(this.gl.TEXTURE_2D, texture);
    return { texture, x, y };
  }

  /** Frees the textures of all other images. @param {HTMLImageElement[]} images */
  keepOnly(images) {
    for (const [image, byTile] of this.byImage) {
      if (images.includes(image)) continue;
      byTile.forEach((texture) => this.gl.deleteTexture(texture));
      this.byImage.delete(image);
    }
  }
}
