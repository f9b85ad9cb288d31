#include "common/bend.glsl"
#include "common/field.glsl"

vec4 effect(vec2 position) {
    vec2 at = field_position(position);
    vec2 push = 2.0 * vec2(simplex_field(at, d_cells, 0), simplex_field(at + 0.4, d_cells, 1)) - 1.0;
    if (p_map_set) push = map_push(texture(p_map, fract(position / fx_size - d_shift)));
    return bent(position, p_strength * push);
}
