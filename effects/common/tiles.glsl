// Under `tile`, what lies at one place also lies at that place in every other tile. Without it, there is one copy.

// The first and last tile from which something reaches a point that is `away` from its middle.
vec4 tiles_within(vec2 away, vec2 reach) {
    vec4 span = vec4(ceil((away - reach) / fx_size), floor((away + reach) / fx_size));
    vec4 nearest = floor(away / fx_size + 0.5).xyxy;
    return clamp(span, nearest - 4.0, nearest + 4.0) * vec2(FX_TILE).xyxy;
}

int copy_count(vec2 away, vec2 reach) {
    vec4 tiles = tiles_within(away, reach);
    return any(FX_TILE) ? int(tiles.z - tiles.x + 1.0) * int(tiles.w - tiles.y + 1.0) : 1;
}

// Take this from a position to have it as that copy sees it.
vec2 copy_shift(vec2 away, vec2 reach, int copy) {
    vec4 tiles = tiles_within(away, reach);
    int columns = max(int(tiles.z - tiles.x) + 1, 1);
    return any(FX_TILE) ? (tiles.xy + vec2(copy % columns, copy / columns)) * fx_size : vec2(0.0);
}

// For a quad that is drawn four times: where to move it. A copy that is not needed goes far away.
vec2 quad_shift(vec2 middle, int copy) {
    vec2 away = middle - 0.5 * fx_size, within = fx_wrap(away), is_other = vec2(copy & 1, copy >> 1);
    return within - away + is_other * mix(vec2(-1e6), (1.0 - 2.0 * step(0.0, within)) * fx_size, FX_TILE);
}

// For a picture that cannot wrap, such as a simulation in its box: near the edge it shades into what lies across it.
vec4 read_joined(sampler2D picture, vec2 position) {
    if (!any(FX_TILE)) return fx_read(picture, position);
    vec2 away = fx_wrap(position - 0.5 * fx_size), here = 0.5 * fx_size + away, across = 0.5 * fx_size - away;
    vec2 share = 0.5 * vec2(FX_TILE) * smoothstep(0.44, 0.5, abs(away) / fx_size);
    return mix(mix(fx_read(picture, here), fx_read(picture, vec2(across.x, here.y)), share.x),
               mix(fx_read(picture, vec2(here.x, across.y)), fx_read(picture, across), share.x), share.y);
}
