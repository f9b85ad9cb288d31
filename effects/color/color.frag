#include "common/math.glsl"

// A turn about the grey axis.
vec3 hue_turned(vec3 color, float angle) {
    const vec3 grey = vec3(0.57735027);
    return mix(grey * dot(grey, color), color, cos(angle)) + cross(grey, color) * sin(angle);
}

vec4 effect(vec2 position) {
    vec4 beneath = fx_input(position);
    // Light has colour without alpha, and is graded like anything else.
    float presence = max(max(beneath.r, beneath.g), max(beneath.b, beneath.a));
    vec3 color = fx_to_srgb(beneath.rgb / max(presence, 1e-6));
    float range = p_white - p_black;
    color = clamp((color - p_black) / (abs(range) < 1e-4 ? 1e-4 : range), 0.0, 1.0);
    if (d_bend != 0.0) color = pow(color + 1e-12, vec3(1.0 + d_bend));
    if (p_hue != 0.0) color = hue_turned(color, radians(p_hue));
    color = clamp(mix(vec3(luminance(color)), color, p_saturation), 0.0, 1.0);
    vec4 graded = p_ramp_set ? p_ramp(luminance(color)) : vec4(fx_from_srgb(color), 1.0);
    graded *= p_tint;
    graded.rgb = graded.rgb * (1.0 - p_overlay.a) + p_overlay.rgb * graded.a;
    return vec4(graded.rgb * presence, graded.a * beneath.a);
}
