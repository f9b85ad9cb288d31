// Particles as closed forms of their age, for a vertex shader whose manifest includes
// common/emitter.json and draws `births` quads.
#include "common/flight.glsl"

struct Particle {
    vec2 born, at;
    vec2 streak; // from its tail to `at`
    float age, life; // in seconds, and from 0 to 1
    float size, alpha; // the size is 0 once it is dead
    uint bits; // scramble this for randomness of your own
};

vec2 flown(Flight flight, float age) {
    vec2 reach = carried(p_drag, age), at = flight.offset + flight.velocity * reach.x;
    if (p_swirl != 0.0) at = turned(at / flight.plane, radians(p_swirl) * age) * flight.plane;
    at += flight.middle + vec2(p_wind, p_gravity) * reach.y;
    if (p_turbulence > 0.0) at += eddies(at, flight.phase) * p_turbulence * age / flight.lifetime;
    return at;
}

Flight flight_of(int i) {
    int id = d_births_id(i);
    vec3 even = even_random(id);
    vec4 form = d_form(i);
    return launched(id, even, birthplace(even.xy) * form.xy, d_launch(i), form, d_extra_speed(i));
}

// All but its places. `size` is the parameter's value at its birth.
Particle aged(int id, float age, float lifetime, float size) {
    vec4 variation = variation_of(id);
    float life = age / lifetime;
    size = size * (1.0 - p_size_variation * variation.x) * p_size_over_life(life);
    float flicker = sin(TAU * (p_twinkle_speed * (0.6 + 0.8 * variation.z) * age + variation.w));
    return Particle(vec2(0.0), vec2(0.0), vec2(0.0), age, life, life <= 1.0 ? size : 0.0,
                    p_alpha(life) * (1.0 - p_twinkle * smoothstep(-1.0, 1.0, flicker)),
                    scramble(hash(id) + 4u));
}

Particle emitted(int i) {
    Flight flight = flight_of(i);
    Particle particle = aged(d_births_id(i), d_births_age(i), flight.lifetime, d_form(i).w);
    particle.born = flight.middle + flight.offset;
    particle.at = flown(flight, particle.age);
    if (p_stretch > 0.0) particle.streak = particle.at - flown(flight, max(particle.age - p_stretch, 0.0));
    return particle;
}

// Under `tile`, what brings a particle back into the rect.
vec2 wrap_of(Particle particle) {
    vec2 away = particle.at - 0.5 * fx_size;
    return any(FX_TILE) ? fx_wrap(away) - away : vec2(0.0);
}

// A quad round a particle, lengthened by its streak.
struct Quad {
    vec2 middle, axis, half_size;
};

// `axis` is for one with no streak, and `size` is along and across that.
Quad quad_of(Particle particle, vec2 axis, vec2 size) {
    float streak = length(particle.streak);
    return Quad(particle.at + wrap_of(particle) - 0.5 * particle.streak,
                streak > 1e-3 ? particle.streak / streak : axis,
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
