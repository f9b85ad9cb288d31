#include "common/field.glsl"

vec4 effect(vec2 position) {
    vec2 at = field_position(position);
    vec2 push = 2.0 * vec2(simplex_field(at, d_cells, 0), simplex_field(at + 0.4, d_cells, 1)) - 1.0;
    if (p_map_set) {
        vec4 texel = texture(p_map, fract(position / fx_size - d_shift));
        push = (texel.rg * 255.0 - 128.0) / 127.0 * texel.a;
    }
    return fx_input(position + p_strength * push);
}
