// It needs common/energy.json.
#include "common/light.glsl"

// From the coverage of each of the three parts.
vec4 energy(vec2 position, float core, float body, float glow) {
    vec4 color = fx_over(p_color * body, p_glow_color * (FX_PIXEL_ART ? 0.0 : glow));
    return as_light(position, fx_over(p_core_color * core, color));
}
