// How a particle is launched, and how the air acts on it. The closed form and the simulation share
// this. The simulation defines EXACT_FLIGHT, and exact forms of the macros.
#include "common/math.glsl"
#include "common/random.glsl"

#ifndef EXACT_FLIGHT
#define DIVIDED(a, b) ((a) / (b))
#define ROOT sqrt
#define LENGTH length
#define DOT dot
#define SINE sin
#define COSINE cos
#define DECAY(x) exp(-(x))
#endif

struct Flight {
    vec2 middle, offset, velocity;
    vec2 plane; // the proportions of the ellipse in which it swirls
    float lifetime, phase;
};

// Steps by irrational shares, a little shaken, so that even a few particles spread evenly. The
// first, the golden ratio, spreads best. A stream is shaken more, or its births would line up in rows.
vec3 even_random(int id) {
    vec3 shake = vec3(random2(scramble(hash(id) + 2u)), random1(scramble(hash(id) + 3u)));
    uvec3 steps = uvec3(0x9E3779B9u, 0x6A09E667u, 0x4D82B446u) * uint(id);
    steps += uvec3(hash(-1), hash(-2), hash(-3));
    FX_PRECISE vec3 shaken = vec3(ivec3(steps >> 8)) / 16777216.0 + (p_burst > 0 ? 0.08 : 0.4) * shake;
    FX_PRECISE vec3 even = shaken - floor(shaken);
    return even;
}

// For its size, its eddies' phase, and the twinkle's two.
vec4 variation_of(int id) { return random4(scramble(hash(id) + 1u)); }

// In shares of the extent.
vec2 birthplace(vec2 random) {
    FX_PRECISE float angle = TAU * random.x, reach = p_emitter == p_emitter_ring ? 0.5 : 0.5 * ROOT(random.y);
    FX_PRECISE vec2 place = p_emitter == p_emitter_point ? vec2(0.0)
                          : p_emitter == p_emitter_line  ? vec2(random.x - 0.5)
                          : p_emitter == p_emitter_box   ? random - 0.5
                                                         : reach * vec2(COSINE(angle), SINE(angle));
    return place;
}

vec2 plane_of(vec2 extent) {
    bool is_round = p_emitter == p_emitter_circle || p_emitter == p_emitter_ring;
    vec2 span = max(abs(extent), 1e-3);
    FX_PRECISE vec2 plane = is_round ? DIVIDED(span, max(span.x, span.y)) : vec2(1.0);
    return plane;
}

// `launch`, `form` and `extra` are as emitter.json derives them.
Flight launched(int id, vec3 even, vec2 offset, vec4 launch, vec4 form, vec3 extra) {
    vec2 pace = random2(hash(id)), plane = plane_of(form.xy); // the pace is speed and life
    FX_PRECISE float heading = launch.z + ((p_emitter == p_emitter_point ? even.x : even.z) - 0.5) * form.z;
    FX_PRECISE vec2 rounded = DIVIDED(offset, plane);
    FX_PRECISE vec2 velocity = launch.w * vec2(COSINE(heading), SINE(heading)) +
                               DIVIDED(extra.z * offset, max(LENGTH(rounded), 1e-6));
    velocity = velocity * (1.0 - p_speed_variation * pace.x) + extra.xy;
    FX_PRECISE float lifetime = max(p_life * (1.0 - p_life_variation * pace.y), 1e-6);
    return Flight(launch.xy, offset, velocity, plane, lifetime, 2.0 * variation_of(id).y);
}

// How far drag lets a unit of velocity, and one of acceleration, carry a particle. The series takes
// over where the exact form would cancel.
vec2 carried(float drag, float age) {
    FX_PRECISE float x = drag * age, square = x * x;
    FX_PRECISE float falling = x < 0.2 ? 0.5 - x * (1.0 / 6.0 - x * (1.0 / 24.0 - DIVIDED(x, 120.0)))
                                       : DIVIDED(x - 1.0 + DECAY(x), square);
    FX_PRECISE vec2 reach = vec2(x < 0.2 ? 1.0 - x * falling : DIVIDED(1.0 - DECAY(x), x), falling * age) * age;
    return reach;
}

// Three waves, each pushing across its own travel, so that particles neither bunch nor thin out.
vec2 eddies(vec2 at, float own_phase) {
    const vec3 across_x = vec3(0.96, -0.68, 0.17), across_y = vec3(0.28, 0.73, -0.99);
    FX_PRECISE vec3 travel = DIVIDED((across_x * at.y - across_y * at.x) * vec3(1.0, 1.37, 0.71), p_turbulence_size);
    FX_PRECISE vec3 phase = PI * travel + TAU * random4(hash(-4)).xyz + own_phase + d_eddy_phase * vec3(1.0, -1.0, 2.0);
    vec3 push = vec3(SINE(phase.x), SINE(phase.y), SINE(phase.z));
    FX_PRECISE vec2 pushed = 0.6 * vec2(DOT(push, across_x), DOT(push, across_y));
    return pushed;
}
