// The size of one texel of a scratch target or of what lies beneath, in the layer's pixels.
vec2 texel_of(sampler2D picture) { return 1.0 / (fx_extent.xy * vec2(textureSize(picture, 0))); }
