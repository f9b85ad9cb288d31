#include "common/light.glsl"

// Newer pieces lie over older ones, but where they overlap the ribbon is only as strong as the
// strongest, so that the inside of a bend shows no fold.
vec4 effect(vec2 position) {
    vec4 paint = fx_read(t_paint, position), cover = fx_read(t_cover, position);
    return as_light(position, paint.a > 1e-4 ? paint * (cover.a / paint.a) : cover);
}
