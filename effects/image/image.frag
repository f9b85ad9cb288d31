vec4 effect(vec2 position) {
    vec2 scale = fx_size / p_image_size;
    if (p_fit == p_fit_contain) scale = vec2(min(scale.x, scale.y));
    if (p_fit == p_fit_cover) scale = vec2(max(scale.x, scale.y));
    if (p_fit == p_fit_none || p_fit == p_fit_tile) scale = vec2(1.0);
    vec2 size = p_image_size * scale;
    vec2 corner = p_fit == p_fit_tile ? vec2(0.0) : (fx_size - size) / 2.0;
    // On whole pixels, so that a picture at its own size stays sharp.
    if (p_fit == p_fit_none) corner = floor(corner);
    vec2 at = position - corner;

    vec2 uv = at / size, texels = vec2(textureSize(p_image, 0));
    float level = log2(fx_pixel * max(texels.x / size.x, texels.y / size.y));
    if (p_fit == p_fit_tile) uv = fract(uv);
    vec4 color = p_filter == p_filter_nearest
                     ? texelFetch(p_image, ivec2(clamp(uv * texels, vec2(0.0), texels - 1.0)), 0)
                     : textureLod(p_image, uv, level);
    if (p_fit == p_fit_contain || p_fit == p_fit_none) {
        // The layer fades the edges that the picture shares with the rect.
        vec2 outside = mix(vec2(-1e6), max(-at, at - size), lessThan(size, fx_size - 1e-3));
        color *= fx_cover(outside.x) * fx_cover(outside.y);
    }
    return color * p_tint;
}
