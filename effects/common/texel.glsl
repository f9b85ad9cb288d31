// The size of one texel of a scratch target or of what lies beneath, in the layer's pixels.
vec2 texel_of(sampler2D picture) { return 1.0 / (fx_extent.xy * vec2(textureSize(picture, 0))); }

// Reads a scratch target that holds hard edges under pixel_art, and keeps them when the layer turns.
vec4 read_crisp(sampler2D picture, vec2 position) {
    if (!FX_PIXEL_ART) return fx_read(picture, position);
    ivec2 size = textureSize(picture, 0);
    return texelFetch(picture, clamp(ivec2(fx_uv(position) * vec2(size)), ivec2(0), size - 1), 0);
}
