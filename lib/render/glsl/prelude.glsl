// What every pass may use, in both stages. docs/writing-effects.md describes it. Here and in the
// other files, programs.c declares the uniforms that may be compiled in as constants.
uniform float fx_time, fx_progress, fx_fps, fx_duration, fx_period;
uniform int fx_frame;
uniform uint fx_seed;
uniform mat3x2 fx_to_canvas;
uniform sampler2D fx_beneath;
vec2 fx_coord; // in a fragment shader: the position in real pixels, as fx_resolution counts them

vec2 fx_uv(vec2 fx_at) { return fx_at * fx_extent.xy + fx_extent.zw; }

vec4 fx_read(sampler2D fx_from, vec2 fx_at) { return textureLod(fx_from, fx_uv(fx_at), 0.0); }

vec4 fx_input(vec2 fx_at) { return fx_read(fx_beneath, fx_at); }

vec2 fx_wrap(vec2 fx_away) {
    return any(FX_TILE) ? fx_away - vec2(FX_TILE) * fx_size * floor(fx_away / fx_size + 0.5) : fx_away;
}

vec4 fx_table(sampler2D fx_from, int fx_at) {
    return texelFetch(fx_from, ivec2(fx_at & 2047, fx_at >> 11), 0);
}

float fx_cover(float fx_outside) {
    return FX_PIXEL_ART ? step(fx_outside, 0.0) : clamp(0.5 - fx_outside / fx_pixel, 0.0, 1.0);
}

vec4 fx_premultiply(vec4 fx_c) { return vec4(fx_c.rgb * fx_c.a, fx_c.a); }

vec4 fx_straight(vec4 fx_c) { return vec4(fx_c.rgb / max(fx_c.a, 1e-6), fx_c.a); }

vec4 fx_over(vec4 fx_top, vec4 fx_bottom) { return fx_top + fx_bottom * (1.0 - fx_top.a); }

vec3 fx_linear_light(vec3 fx_c) {
    return mix(fx_c / 12.92, pow((max(fx_c, 0.0) + 0.055) / 1.055, vec3(2.4)), step(0.04045, fx_c));
}
vec3 fx_srgb_encoded(vec3 fx_c) {
    return mix(fx_c * 12.92, 1.055 * pow(max(fx_c, 1e-9), vec3(1.0 / 2.4)) - 0.055,
               step(0.0031308, fx_c));
}
vec3 fx_from_srgb(vec3 fx_c) { return FX_LINEAR ? fx_linear_light(fx_c) : fx_c; }
vec3 fx_to_srgb(vec3 fx_c) { return FX_LINEAR ? fx_srgb_encoded(fx_c) : fx_c; }

// A normal map's colour for a normal with y up, which turns and mirrors with the layer.
vec3 fx_normal_color(vec3 fx_normal) {
    vec2 fx_across = normalize(fx_to_canvas[0]) * fx_normal.x - normalize(fx_to_canvas[1]) * fx_normal.y;
    return 0.5 + 0.5 * vec3(fx_across.x, -fx_across.y, fx_normal.z);
}
