// The nearest solid, as a drop meets it.
#include "drops.glsl"

struct Solid {
    float distance;
    vec2 normal, velocity;
};

vec2 in_texels(vec2 position) {
    precise vec2 at = min(max((position + d_margin) * d_per_texel, 0.0), d_texels - 1.001);
    return at;
}

// Interpolates one channel of distances.
Solid measured(vec2 position, int channel, vec2 velocity) {
    precise vec2 at = in_texels(position), share = at - floor(at);
    ivec3 low = ivec3(at, 0);
    precise float first = imageLoad(in_solid, low)[channel];
    precise float across = imageLoad(in_solid, low + ivec3(1, 0, 0))[channel] - first;
    precise float down = imageLoad(in_solid, low + ivec3(0, 1, 0))[channel] - first;
    precise float twist = imageLoad(in_solid, low + ivec3(1, 1, 0))[channel] - first - across - down;
    precise vec2 slope = (vec2(across, down) + twist * share.yx) * d_per_texel;
    precise vec2 normal = slope * exact_inverse_root(max(exact_dot(slope, slope), 1e-4));
    precise float distance = first + across * share.x + down * share.y + twist * share.x * share.y;
    return Solid(distance, normal, velocity);
}

// Of the nearest collider that moves.
vec2 mover_velocity(vec2 position) {
    return p_colliders_count > 0 ? imageLoad(in_solid, ivec3(in_texels(position), 0)).zw : vec2(0.0);
}

// `time` is from the start of the step.
Solid solid_at(vec2 position, float time) {
    if (p_colliders_count == 0 && p_walls == p_walls_open) return Solid(1e6, vec2(0.0), vec2(0.0));
    Solid still = measured(position, 0, vec2(0.0));
    if (p_colliders_count == 0) return still;
    precise vec2 velocity = mover_velocity(position), earlier = position - velocity * (time - lag());
    Solid moving = measured(earlier, 1, velocity);
    if (moving.distance < still.distance) return moving;
    return still;
}

// A solid stands for drops behind its surface: this many, each as near as `nearness`.
const float SOLID_DROPS = 2.6;

float nearness(Solid solid) {
    precise float near = 1.0 - (max(solid.distance * d_per_spacing, 0.0) + 0.68) * 0.454545;
    return max(near, 0.0);
}
