#include "common/math.glsl"
#include "tables.glsl"

in vec2 v_source;
flat in ivec2 v_shard;
flat in vec4 v_unform;
flat in vec4 v_face;
flat in float v_side;
flat in vec2 v_shift;

// The outward direction of the nearest side, and how far outside it a point is, in the layer's pixels.
// Neighbours get exactly opposite distances, so that those in place leave no gap.
vec3 nearest_side(vec2 source) {
    vec2 site = site_of(v_shard.x);
    vec3 nearest = vec3(0.0, 0.0, -1e9);
    for (int i = 0; i < v_shard.y; i++) {
        vec2 beyond = corner_of(v_shard.x, i).zw, outward = (beyond - site) * mat2(v_unform);
        vec3 side = vec3(outward, dot(source - 0.5 * (site + beyond), beyond - site)) * inversesqrt(dot(outward, outward));
        if (side.z > nearest.z) nearest = side;
    }
    return nearest;
}

vec3 lit(vec3 color, vec3 side, float edge) {
    float facing = dot(v_face.xy, d_to_light), sweep = facing + 0.12 * dot(v_source - site_of(v_shard.x), d_to_light) / p_size;
    color *= 1.0 - (p_shade.a - p_shade.rgb) * (v_side > 0.0 ? 1.0 : smoothstep(0.0, 0.7, -facing));
    if (v_side > 0.0) return mix(color, fx_straight(p_edge_color).rgb, p_edge_color.a * smoothstep(0.0, 0.9, dot(side.xy, d_to_light)));
    color = mix(color, vec3(1.0), p_specular * (1.0 - smoothstep(0.0, 0.25, abs(sweep - 0.6))) * min(20.0 * v_face.w, 1.0));
    vec4 line = p_edge_color * edge * (0.65 + 0.35 * dot(side.xy, d_to_light));
    return color * (1.0 - line.a) + line.rgb;
}

// The picture's normal turns with the shard, and leans as its face does.
vec3 turned_normal(vec3 encoded) {
    vec3 normal = 2.0 * encoded - 1.0, lean = 2.0 * fx_normal_color(vec3(v_face.x, -v_face.y, 0.0)) - 1.0;
    normal.xy = turned(normal.xy, -v_face.z * sign(determinant(mat2(fx_to_canvas))));
    return 0.5 + 0.5 * normalize(normal + lean + vec3(0.0, 0.0, 1e-4));
}

vec4 effect(vec2 position) {
    position -= v_shift;
    bool is_loose = v_face.w > 0.0;
    vec2 source = is_loose ? v_source : position - p_position, at = is_loose ? p_position + source : position;
    vec3 side = nearest_side(source);
    float cracked = is_loose ? 1.0 : clamp((p_age * p_crack_speed - length(source)) / (0.3 * p_size), 0.0, 1.0);
    float cover = is_loose ? fx_cover(side.z) : float(side.z <= 0.0);
    vec2 outside = abs(at - 0.5 * fx_size) - 0.5 * fx_size;
    if (is_loose) cover *= fx_cover(max(outside.x, outside.y));
    if (at.y < p_floor + p_floor_depth && is_loose) cover *= fx_cover(position.y - p_floor - p_floor_depth);

    vec4 color = fx_input(at);
    if (FX_NORMALS && is_loose) color.rgb = turned_normal(fx_straight(color).rgb) * color.a;
    if (FX_PLANE != FX_PLANE_COLOR) return color * cover;

    float edge = cracked * min(p_edge / fx_pixel, 1.0) * fx_cover(-side.z - (is_loose ? 1.0 : 0.5) * p_edge);
    // Light that has no alpha is carried as it is.
    vec3 body = min(color.rgb, color.a);
    color.rgb += lit(body / max(color.a, 1e-6), side, edge) * color.a - body;
    return color * cover;
}
