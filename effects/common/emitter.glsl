// Particles as closed forms of their age, for a vertex shader whose manifest includes
// common/emitter.json and draws `births` quads.
#include "common/math.glsl"
#include "common/random.glsl"

struct Particle {
    vec2 born, at;
    vec2 streak; // from its tail to `at`
    float age, life; // in seconds, and from 0 to 1
    float size, alpha; // the size is 0 once it is dead
    uint bits; // scramble this for randomness of your own
};

struct Flight {
    vec2 middle, offset, velocity;
    vec2 plane; // the proportions of the ellipse in which it swirls
    float lifetime, phase;
};

// Steps by irrational shares, a little shaken, so that even a few particles spread evenly. The
// first, the golden ratio, spreads best. A stream is shaken more, or its births would line up in rows.
vec3 even_random(int id, vec3 shake) {
    uvec3 steps = uvec3(0x9E3779B9u, 0x6A09E667u, 0x4D82B446u) * uint(id);
    steps += uvec3(hash(-1), hash(-2), hash(-3));
    return fract(vec3(ivec3(steps >> 8)) / 16777216.0 + (p_burst > 0 ? 0.08 : 0.4) * shake);
}

// In shares of the extent.
vec2 birthplace(vec2 random) {
    if (p_emitter == p_emitter_point) return vec2(0.0);
    if (p_emitter == p_emitter_line) return vec2(random.x - 0.5);
    if (p_emitter == p_emitter_box) return random - 0.5;
    float reach = p_emitter == p_emitter_ring ? 0.5 : 0.5 * sqrt(random.y);
    return reach * vec2(cos(TAU * random.x), sin(TAU * random.x));
}

// How far drag lets a unit of velocity, and one of acceleration, carry a particle. The series takes
// over where the exact form would cancel.
vec2 carried(float age) {
    float x = p_drag * age;
    float falling = x < 0.2 ? 0.5 - x * (1.0 / 6.0 - x * (1.0 / 24.0 - x / 120.0))
                            : (x - 1.0 + exp(-x)) / (x * x);
    return vec2(x < 0.2 ? 1.0 - x * falling : (1.0 - exp(-x)) / x, falling * age) * age;
}

// Three waves, each pushing across its own travel, so that particles neither bunch nor thin out.
vec2 eddies(vec2 at, float own_phase) {
    const vec3 across_x = vec3(0.96, -0.68, 0.17), across_y = vec3(0.28, 0.73, -0.99);
    vec3 travel = (across_x * at.y - across_y * at.x) * vec3(1.0, 1.37, 0.71) / p_turbulence_size;
    vec3 push = sin(PI * travel + TAU * random4(hash(-4)).xyz + own_phase +
                    d_eddy_phase * vec3(1.0, -1.0, 2.0));
    return 0.6 * vec2(dot(push, across_x), dot(push, across_y));
}

vec2 flown(Flight flight, float age) {
    vec2 reach = carried(age), at = flight.offset + flight.velocity * reach.x;
    if (p_swirl != 0.0) at = turned(at / flight.plane, radians(p_swirl) * age) * flight.plane;
    at += flight.middle + vec2(p_wind, p_gravity) * reach.y;
    if (p_turbulence > 0.0) at += eddies(at, flight.phase) * p_turbulence * age / flight.lifetime;
    return at;
}

Particle emitted(int i) {
    int id = d_births_id(i);
    uint bits = hash(id);
    vec2 pace = random2(bits); // speed and life
    vec4 whim = random4(scramble(bits + 1u)); // size, eddy phase, and the twinkle's two
    vec3 shake = vec3(random2(scramble(bits + 2u)), random1(scramble(bits + 3u)));
    vec3 even = even_random(id, shake), extra = d_extra_speed(i);
    vec4 launch = d_launch(i), form = d_form(i);

    bool is_round = p_emitter == p_emitter_circle || p_emitter == p_emitter_ring;
    vec2 span = max(abs(form.xy), 1e-3), plane = is_round ? span / max(span.x, span.y) : vec2(1.0);
    vec2 offset = birthplace(even.xy) * form.xy;
    float heading = launch.z + ((p_emitter == p_emitter_point ? even.x : even.z) - 0.5) * form.z;
    vec2 velocity = launch.w * vec2(cos(heading), sin(heading)) +
                    extra.z * offset / max(length(offset / plane), 1e-6);
    velocity = velocity * (1.0 - p_speed_variation * pace.x) + extra.xy;
    Flight flight = Flight(launch.xy, offset, velocity, plane,
                           max(p_life * (1.0 - p_life_variation * pace.y), 1e-6), 2.0 * whim.y);

    float age = d_births_age(i), life = age / flight.lifetime;
    vec2 at = flown(flight, age), streak = vec2(0.0);
    if (p_stretch > 0.0) streak = at - flown(flight, max(age - p_stretch, 0.0));
    float size = form.w * (1.0 - p_size_variation * whim.x) * p_size_over_life(life);
    float flicker = sin(TAU * (p_twinkle_speed * (0.6 + 0.8 * whim.z) * age + whim.w));
    return Particle(launch.xy + offset, at, streak, age, life, life <= 1.0 ? size : 0.0,
                    p_alpha(life) * (1.0 - p_twinkle * smoothstep(-1.0, 1.0, flicker)),
                    scramble(bits + 4u));
}

// A quad round a particle, lengthened by its streak.
struct Quad {
    vec2 middle, axis, half_size;
};

// `axis` is for one with no streak, and `size` is along and across that.
Quad quad_of(Particle particle, vec2 axis, vec2 size) {
    float streak = length(particle.streak);
    return Quad(particle.at - 0.5 * particle.streak, streak > 1e-3 ? particle.streak / streak : axis,
                particle.size > 0.0 ? 0.5 * (size + vec2(streak, 0.0)) : vec2(0.0));
}

// Widens a quad that could slip between pixels, and returns the opacity that keeps its light.
float keep_visible(inout Quad quad) {
    if (quad.half_size.y <= 0.0) return 0.0;
    if (FX_PIXEL_ART) {
        vec2 pixels = max(floor(2.0 * quad.half_size / fx_pixel + 0.5), 1.0);
        vec2 odd = vec2(0.5 * mod(pixels.y, 2.0));
        quad.middle = (floor(quad.middle / fx_pixel + 0.5 - odd) + odd) * fx_pixel;
        quad.half_size = 0.5 * pixels * fx_pixel;
        return 1.0;
    }
    vec2 wanted = quad.half_size;
    quad.half_size = max(wanted, 1.5 * fx_pixel);
    return wanted.x * wanted.y / (quad.half_size.x * quad.half_size.y);
}

vec2 corner_of(Quad quad, vec2 corner) {
    corner *= quad.half_size;
    return quad.middle + corner.x * quad.axis + corner.y * vec2(-quad.axis.y, quad.axis.x);
}
