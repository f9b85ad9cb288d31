const bool TILES = p_fit == p_fit_tile;
const float MOST_TAPS = 8.0;

// The mean over one pixel, whose sides are `across` and `down` in the picture's 0..1. The mipmap
// suits the shorter side and taps span the longer, so squeezing one way does not blur the other.
vec4 smoothed(vec2 uv, vec2 across, vec2 down, vec2 texels) {
    vec2 reach = vec2(length(across * texels), length(down * texels));
    float least = max(min(reach.x, reach.y), max(reach.x, reach.y) * 2.0 / MOST_TAPS);
    float level = max(floor(log2(least) + 0.02), 0.0);
    vec2 level_texels = max(floor(texels * exp2(-level)), 1.0), margin = 0.5 / level_texels;
    reach = max(vec2(length(across * level_texels), length(down * level_texels)), 1.0);
    vec2 taps = min(ceil(reach - 0.02), MOST_TAPS);
    vec2 stride = (1.0 - 1.0 / reach) / max(taps - 1.0, 1.0), first = stride * (1.0 - taps) / 2.0;
    vec4 sum = vec4(0.0);
    for (float i = 0.5; i < taps.x * taps.y; i++) {
        float row = floor(i / taps.x);
        vec2 offset = first + stride * vec2(floor(i - row * taps.x), row);
        vec2 at = uv + across * offset.x + down * offset.y;
        sum += textureLod(p_image, TILES ? at : clamp(at, margin, 1.0 - margin), level);
    }
    return sum / (taps.x * taps.y);
}

vec4 effect(vec2 position) {
    vec2 scale = fx_size / p_image_size;
    if (p_fit == p_fit_contain) scale = vec2(min(scale.x, scale.y));
    if (p_fit == p_fit_cover) scale = vec2(max(scale.x, scale.y));
    if (p_fit == p_fit_none || TILES) scale = vec2(1.0);
    vec2 size = p_image_size * scale;
    vec2 corner = TILES ? vec2(0.0) : (fx_size - size) / 2.0;
    // On whole pixels, so that a picture at its own size stays sharp.
    if (p_fit == p_fit_none) corner = floor(corner);
    vec2 at = position - corner;

    vec2 texels = vec2(textureSize(p_image, 0)), place = at * (texels / size);
    vec2 across = dFdx(position) / size, down = dFdy(position) / size;
    // A pixel that is one texel is fetched, since filtering rounds in a trace of its neighbours.
    vec2 misfit = abs(fract(place) - 0.5) + abs((abs(across) + abs(down)) * texels - 1.0);
    vec4 color;
    if (p_filter == p_filter_nearest || FX_PIXEL_ART || max(misfit.x, misfit.y) < 0.004) {
        // The nudge sends every pixel that falls between two texels the same way.
        vec2 texel = floor(place + 1e-3);
        if (TILES) texel = mod(texel + 0.5, texels);
        color = texelFetch(p_image, ivec2(clamp(texel, vec2(0.0), texels - 1.0)), 0);
    } else {
        color = smoothed((TILES ? mod(at, size) : at) / size, across, down, texels);
    }
    if (p_fit == p_fit_contain || p_fit == p_fit_none) {
        // The layer fades the edges that the picture shares with the rect.
        vec2 outside = mix(vec2(-1e6), max(-at, at - size), lessThan(size, fx_size - 1e-3));
        color *= fx_cover(outside.x) * fx_cover(outside.y);
    }
    return color * p_tint;
}
