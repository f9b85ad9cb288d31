#include "common/blur.glsl"

vec4 effect(vec2 position) {
    vec4 beneath = fx_input(position);
    float shade = min(fx_read(t_soft, position - p_shift).a, 1.0);
    if (!p_inner) return fx_over(beneath, p_color * shade);
    vec4 shadow = p_color * (1.0 - shade);
    return beneath * (1.0 - shadow.a) + shadow * beneath.a;
}
