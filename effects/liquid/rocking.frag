// The surface's first two modes, as damped springs that each past change of the level has struck.
#include "common/math.glsl"

vec4 effect(vec2 position) {
    vec2 swing = vec2(0.0);
    for (int i = 1; i < d_level_count; i++) {
        float share = float(i) / float(d_level_count - 1), ago = share * d_level_seconds;
        float fading = (1.0 - share) * (1.0 - share) * exp(-ago);
        swing += (d_level_at(i - 1) - d_level_at(i)) * fading * sin(TAU * vec2(1.4, 2.3) * ago);
    }
    return vec4(swing * vec2(0.5, 0.2) * p_slosh, 0.0, 0.0);
}
