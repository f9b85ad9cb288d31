#include "common/energy.glsl"
#include "common/texel.glsl"

vec4 effect(vec2 position) {
    vec2 cover = read_crisp(t_bolt, position).xy;
    float halo = fx_read(t_halo, position).x;
    return energy(position, cover.x, cover.y, halo / (0.7 + halo));
}
