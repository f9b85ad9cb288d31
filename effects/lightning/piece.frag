#include "common/band.glsl"

flat in vec4 v_line, v_extent;

vec2 in_piece(vec2 position) {
    vec2 away = position - v_line.xy;
    return vec2(dot(away, v_line.zw), dot(away, vec2(-v_line.w, v_line.z)));
}

// The coverage of the core and of the body.
vec4 bolt(vec2 position) {
    vec2 at = in_piece(position);
    float along = clamp(at.x, 0.0, v_extent.x), away = length(at - vec2(along, 0.0));
    float radius = mix(v_extent.y, v_extent.z, along / max(v_extent.x, 1e-6));
    // Thin limbs are all body, since faint white would look grey.
    float core = max(p_core * radius - (1.0 - p_core) * (FX_PIXEL_ART ? 0.8 : 0.2), 0.0);
    return vec4(band(away, core), band(away, radius), 0.0, 0.0);
}

// Pieces in a line sum to 1 along its middle, whatever their lengths.
vec4 halo(vec2 position) {
    vec2 at = in_piece(position), ends = smoothstep(-p_glow, p_glow, at.x - vec2(0.0, v_extent.x));
    float across = at.y / max(p_glow, 1e-6), dome = max(1.0 - across * across, 0.0);
    return vec4(v_extent.w * (ends.x - ends.y) * dome * dome / (1.0 + 8.0 * across * across));
}
