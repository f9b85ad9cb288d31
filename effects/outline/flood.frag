// One pass of jump flooding: each texel takes the nearest edge that it or one of eight others knows.
#include "edge.glsl"

vec4 effect(vec2 position) {
    vec2 texel = texel_of(t_edge);
    vec2 reach = min(p_width / texel + 2.0, vec2(textureSize(t_edge, 0)));
    vec2 jump = max(floor(exp2(ceil(log2(reach)) - 1.0 - float(fx_turn)) + 0.5), 1.0);
    vec4 best = vec4(NONE, 0.0, 0.0);
    float least = dot(NONE, NONE);
    for (int i = 0; i < 9; i++) {
        vec2 step = vec2(i % 3 - 1, i / 3 - 1) * jump, at = position + step * texel;
        vec4 edge = fx_read(t_edge, at);
        edge.zw += step;
        vec2 way = way_of(edge), beyond = abs(fx_uv(at) - 0.5) * vec2(not(FX_TILE));
        if (edge.x < NONE.x && max(beyond.x, beyond.y) < 0.5 && dot(way, way) < least) {
            best = edge;
            least = dot(way, way);
        }
    }
    return best;
}
