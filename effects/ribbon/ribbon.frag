#include "common/light.glsl"
#include "common/texel.glsl"

// Newer pieces lie over older ones, but where they overlap the ribbon is only as strong as the
// strongest, so that the inside of a bend shows no fold.
vec4 effect(vec2 position) {
    vec4 paint = read_crisp(t_paint, position), cover = read_crisp(t_cover, position);
    return as_light(position, paint.a > 1e-4 ? paint * (cover.a / paint.a) : cover);
}
