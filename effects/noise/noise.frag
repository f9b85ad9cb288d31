#include "common/field.glsl"

float field(vec2 at, vec2 cells, int octave) {
    if (p_kind == p_kind_value) return value_field(at, cells, octave);
    if (p_kind == p_kind_cellular) return cellular_field(at, cells, octave);
    return simplex_field(at, cells, octave);
}

vec4 effect(vec2 position) {
    vec2 at = field_position(position), cells = d_cells;
    float sum = 0.0, total = 0.0, weight = 1.0;
    for (int octave = 0; octave < p_octaves; octave++) {
        sum += weight * field(at, cells, octave);
        total += weight;
        weight *= p_roughness;
        // Shifted, so that the octaves' lattices do not line up.
        at = 2.0 * at + vec2(0.37, 0.61);
        cells *= 2.0;
    }
    return p_colors(sum / total);
}
