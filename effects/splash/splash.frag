#include "common/fluid.glsl"
#include "common/texel.glsl"
#include "common/tiles.glsl"

const float THRESHOLD = 0.42;

// The blurred outline, and the grain as far as it has been churned.
float height_at(vec2 position) {
    vec4 soft = read_joined(t_soft, position);
    return soft.a + p_ripples * soft.x;
}

vec2 fall_of_height(vec2 position) {
    vec2 texel = texel_of(t_soft), across = vec2(texel.x, 0.0), down = vec2(0.0, texel.y);
    return vec2(height_at(position - across) - height_at(position + across),
                height_at(position - down) - height_at(position + down)) / (2.0 * texel);
}

vec4 effect(vec2 position) {
    vec4 sum = clamp(read_joined(t_field, position), -6e4, 6e4);
    float field = max(sum.a, 1e-4), inside = fluid_depth(sum, THRESHOLD);
    float soft = read_joined(t_soft, position).a;

    // The blur flattens what is thinner than the bevel, so there the drops' own slopes round it.
    float own = (1.0 - smoothstep(THRESHOLD, 0.95, field)) * mix(0.35, 0.1, smoothstep(0.2, 0.6, soft));
    vec2 slope = 2.2 * d_sigma * fall_of_height(position) + own * sum.xy / field * min(16.0 * sum.z / field, 2.0 * d_spacing);
    vec3 normal = normalize(vec3(slope, 1.0));

    vec4 color = fluid_fill(position, smoothstep(0.3, 1.0, soft)) * clamp(read_joined(t_dye, position) / field, 0.0, 64.0);
    vec2 froth = read_joined(t_froth, position).xy / field;
    // Foam starts along the grain's veins, and widens until it is whole.
    float foam = p_foam * froth.x, veins = smoothstep(-0.1, 0.06, 0.3 * foam - 0.1 - abs(froth.y));
    color = fx_over(p_foam_color * min(0.22 * foam + 0.65 * veins, 1.0), color);
    return mix(fx_input(position), fluid_lit(position, color, normal, inside), fluid_cover(sum, THRESHOLD, inside));
}
