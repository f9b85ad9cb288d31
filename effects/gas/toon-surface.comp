// For a toon: finds where one ray meets the gas's surface. It gives the unlit colour or the map there, with an alpha
// that passes a half at the silhouette, and in out_tones how lit and how hot it is. toon.frag cuts bands
// from these, which would magnify the error of a device's own filtering, so none is used.
#include "axis.glsl"
#include "grid.glsl"
#include "ray.glsl"

DEFINE_SAMPLER(rounded_at, in_rounded, CELLS - 1)

vec2 rounded(vec3 at) { return rounded_at(at * d_cells - 0.5).xy; }

vec3 normal_at(vec3 at) {
    vec3 slope = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        vec3 corner = vec3(equal(ivec3(i), ivec3(1, 2, 3))) * 2.0 - 1.0 + (i == 0 ? 2.0 : 0.0);
        slope -= corner * rounded(at + 0.8 * corner / d_cells).x;
    }
    return slope / max(length(slope), 1e-3);
}

// The share of a light that a point of the surface takes.
float sunlight(vec3 at, vec3 normal, vec3 toward) {
    vec3 stride = toward * float(p_resolution) / (32.0 * d_cells);
    float depth = 0.0;
    for (int i = 1; i <= 8; i++) depth += min(rounded(at + normal / d_cells + float(i) * stride).x, 1.5);
    return transmitted(depth) * (0.5 + 0.5 * dot(normal, toward));
}

vec4 effect(ivec3 pixel) {
    ray eye = ray_through(fx_position(pixel));
    float before = 0.0, most = 0.0, found = eye.start, far = eye.far;
    for (float depth = eye.start; depth < far; depth += eye.stride) {
        float here = rounded(eye.middle + eye.forward * depth).x;
        if (most < 1.0 && here > most) {
            found = depth - eye.stride * max(here - 1.0, 0.0) / max(here - before, 1e-6);
            if (here >= 1.0) far = min(far, depth + 4.0);
        }
        most = max(most, here);
        before = here;
    }
    out_tones = vec4(0.0);
    if (most == 0.0) return vec4(0.0);

    vec3 at = eye.middle + eye.forward * found, normal = normal_at(at), within = at - normal / d_cells;
    float lit = sunlight(at, normal, toward_key());
    // Each lump is cooler towards its rim, as an animator would draw it.
    float heat = rounded(within + 1.5 * eye.forward).y * (0.55 + 0.45 * max(dot(normal, to_grid()[2]), 0.0));
    out_tones = vec4(lit, heat, 0.0, 0.0);
    vec3 color = FX_PLANE_IS_LIGHT ? albedo_at(within) : shape_map(normal, found);
    for (int i = 0; FX_PLANE_IS_SIX_WAY && i < 3; i++) color[i] = sunlight(at, normal, to_grid() * axis_light(i));
    return vec4(color, min(0.5 * most, 1.0));
}
