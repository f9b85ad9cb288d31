#include "common/edge.glsl"

// Newer pieces lie over older ones, but where they overlap the ribbon is only as strong as the
// strongest, so that the inside of a bend shows no fold.
vec4 effect(vec2 position) {
    vec4 paint = fx_read(t_paint, position), cover = fx_read(t_cover, position);
    vec4 color = paint.a > 1e-4 ? paint * (cover.a / paint.a) : cover;
    color.a *= 1.0 - p_additive;
    return color * edge_fade(position, p_edge_fade);
}
