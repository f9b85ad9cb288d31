// Each texel of `edge` holds the way to the nearest point of the edge. Searching along rows and then
// along columns finds it in time that grows with the width, not with its square. For a wide line,
// jump flooding takes a pass for each doubling of the width instead.
#include "edge.glsl"

vec4 find_edges(vec2 position) {
    vec3 texel = vec3(texel_of(fx_beneath), 0.0);
    float own = fx_input(position).a;
    vec4 beside = vec4(fx_input(position - texel.xz).a, fx_input(position + texel.xz).a,
                       fx_input(position - texel.zy).a, fx_input(position + texel.zy).a);
    float least = min(min(beside.x, beside.y), min(beside.z, beside.w));
    if (own < p_threshold || least >= p_threshold) return vec4(NONE, 0.0, 0.0);
    vec2 outward = beside.xz - beside.yw;
    outward /= max(length(outward), 1e-4);
    float depth = (own - p_threshold) / (own - least) * max(abs(outward.x), abs(outward.y));
    return vec4(FX_PIXEL_ART ? vec2(0.0) : outward * depth * texel.xy, 0.0, 0.0);
}

// Whether a large cell holds any edge, so that the searches can skip the open spaces.
vec4 find_busy_cells(vec2 position) {
    vec2 size = vec2(textureSize(t_edge, 0)), taps = ceil(size / fx_resolution) + 1.0;
    // In whole texels, since taps on their borders could skip one.
    vec2 first = floor(fx_uv(position) * size - 0.5 * (taps - 1.0));
    bool is_busy = taps.x * taps.y > 30000.0;
    for (float y = 0.0; y < taps.y && !is_busy; y++)
        for (float x = 0.0; x < taps.x; x++)
            is_busy = is_busy || texelFetch(t_edge, ivec2(clamp(first + vec2(x, y), vec2(0.0), size - 1.0)), 0).x < NONE.x;
    return vec4(is_busy);
}

vec2 nearest(vec2 position, vec2 axis) {
    vec2 stride = axis * texel_of(t_edge), best = NONE;
    // Filtering spreads a cell by half its size, which is as far as a line reaches.
    vec2 cell = texel_of(t_busy);
    bool is_near = fx_read(t_busy, position).r > 0.0 || min(cell.x, cell.y) < 2.0 * p_width + 2.0;
    // No farther than the picture is long, which also keeps it under llvmpipe's limit for loops.
    float most = dot(axis, vec2(textureSize(t_edge, 0)));
    float reach = is_near && d_is_wide == 0.0 ? min(ceil(p_width / length(stride)) + 1.0, most) : -1.0;
    for (float i = -reach; i <= reach; i++) {
        vec2 way = i * stride + fx_read(t_edge, position + i * stride).xy;
        if (dot(way, way) < dot(best, best)) best = way;
    }
    return best;
}

vec4 across(vec2 position) { return vec4(nearest(position, vec2(1.0, 0.0)), 0.0, 0.0); }

float within(float away, float width) {
    float fade = p_softness > 0.0 ? smoothstep(0.0, p_softness * width + 1e-4, width - away) : 1.0;
    return fx_cover(away - width) * fade;
}

vec4 effect(vec2 position) {
    vec4 beneath = fx_input(position);
    if (p_width <= 0.0) return beneath;
    float away = length(d_is_wide > 0.0 ? way_of(fx_read(t_edge, position)) : nearest(position, vec2(0.0, 1.0)));
    float outside = beneath.a < p_threshold ? away : -away;
    float width = p_side == p_side_center ? p_width / 2.0 : p_width;
    // In pixel art the edge is the middle of the outermost pixels, not their border.
    float inside = (FX_PIXEL_ART ? 0.5 : 0.0) - outside;
    if (p_side != p_side_outside) {
        vec4 line = p_color * within(inside, width);
        beneath = beneath * (1.0 - line.a) + line * beneath.a;
    }
    if (p_side == p_side_inside) return beneath;
    // It runs a pixel under the edge, and no farther, so that translucent insides stay as they are.
    return fx_over(beneath, p_color * within(outside, width) * fx_cover(-outside - fx_pixel));
}
