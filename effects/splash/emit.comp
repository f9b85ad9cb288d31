// An emitter's new drops, a line of them for each invocation: the first turn counts them, and the
// second writes them.
#include "common/shapes.glsl"
#include "noise.glsl"
#include "solid.glsl"
#include "tallies.glsl"

struct Birth {
    vec2 position;
    vec2 outward; // 1 long at the emitter's rim
    vec2 site; // where it reads the grain
    float gain; // of its speed
    float wait; // in seconds from the start of the step
    bool happens;
};

// Half of the roughness rises and falls in turn, so that the fingers are evenly spread.
float gain_at(vec2 lump) {
    precise float noise = lumps(lump, int(r_stream)).z, phase = 0.5 * lump.x + 0.3 * noise;
    precise float peak = abs(2.0 * (phase - floor(phase)) - 1.0);
    precise float gain = 1.0 + r_roughness * (r_pours > 0.0 ? 1.6 * peak * peak - 0.53 + 0.5 * noise : noise);
    return max(gain, 0.05);
}

// A nozzle is a row of holes, each of which gives a drop when the last has gone far enough. This is
// how many one has given.
#define POURED(hole) io_poured[MOST_ROWS * int(r_stream) + (hole)]

Birth poured(int hole, int nth, out float total) {
    precise float aside = (float(hole) - 0.5 * (r_lines - 1.0)) * r_gap.y;
    precise float gain = gain_at(vec2(aside * r_per_lump, r_now * r_churn));
    precise float rate = max(r_speed * gain * exact_reciprocal(r_gap.x), 1e-6);
    precise float before = POURED(hole) + ((hole & 1) == 0 ? 0.0 : 0.5), number = floor(before) + float(nth + 1);
    precise float wait = (number - before) * exact_reciprocal(rate), last = before + rate * d_interval;
    precise float after = POURED(hole) + rate * d_interval, wrapped = after - 1024.0 * floor(after * 0.0009765625);
    precise vec2 across = vec2(-r_velocity.y, r_velocity.x) * exact_reciprocal(max(r_speed, 1e-6));
    precise vec2 position = r_position + r_motion * (wait - lag()) + across * aside;
    precise vec2 outward = across * aside * exact_reciprocal(max(r_radius, 1e-3));
    precise vec2 site = vec2(aside, 0.5 * (r_now + wait) * r_speed);
    total = flushed(wrapped);
    return Birth(position, outward, site, gain, number <= last ? wait : 1e9,
                 wait >= r_wait && wait < r_left && abs(aside) < r_radius);
}

// The rows start from the shape's bottom left, so that a box that stands on the floor is at rest.
Birth filled(int row, int column) {
    precise vec2 half_size = 0.5 * r_size, corner = r_position + vec2(-half_size.x, half_size.y);
    precise vec2 first = floor((-d_margin - corner) * vec2(exact_reciprocal(r_gap.x), exact_reciprocal(r_gap.y)));
    precise vec2 site = first + vec2(column, row);
    precise vec2 position = corner + (site + vec2((int(site.y) & 1) == 0 ? 0.25 : 0.75, 0.5)) * r_gap;
    precise vec2 away = position - r_position, lump = away * r_per_lump;
    precise vec2 outward = away * vec2(exact_reciprocal(max(half_size.x, 1e-3)), exact_reciprocal(max(half_size.y, 1e-3)));
    bool is_in_rect = all(greaterThanEqual(position, vec2(0.0))) && all(lessThan(position, fx_size));
    bool is_inside = r_image_set            ? is_in_rect && is_opaque(r_image, position)
                   : r_shape == r_shape_box ? max(abs(outward.x), abs(outward.y)) < 1.0
                                            : exact_dot(outward, outward) < 1.0;
    return Birth(position, outward, away, gain_at(lump), r_is_due > 0.0 ? min(r_wait, d_interval) : d_interval, is_inside);
}

void store(int drop, Birth birth, uint bits) {
    precise vec4 random = vec4(ivec4((uvec4(bits) >> uvec4(24, 16, 8, 0)) & 0xFFu)) * 0.00390625;
    precise vec2 velocity = (r_velocity + r_blast * birth.outward) * birth.gain + r_motion * r_inherit;
    // Drops in a perfect lattice would stay in it.
    precise vec2 position = birth.position + (random.xy - 0.5) * (0.08 * d_spacing);
    precise float life = max(r_life * (1.0 - r_life_variation * random.z), 1e-6);
    precise vec2 speck = birth.site * (0.3 * d_per_spacing);
    precise float grain = 0.9 * lumps(speck, -2).z + 0.2 * (random.w - 0.5);
    STORE(drop, MOTION, motion_of(position, velocity));
    STORE(drop, TRAITS, flushed(vec4(-birth.wait, life, r_stream, grain)));
    STORE(drop, SURFACE, vec4(-1.0, 0.0, 0.0, 0.0));
}

void effect(ivec3 line) {
    bool pours = r_pours > 0.0;
    precise float widest = d_span.x * d_per_spacing + 2.0;
    int source = int(r_stream) + 1, next = 0;
    int most = pours ? 4096 : r_is_due > 0.0 || fx_step == 0 ? int(widest) : 0;
    float total;
    if (fx_turn == 1 && most > 0) ADD_EARLIER(io_tallies, source, line.x, next)
    for (int nth = 0; nth < most; nth++) {
        Birth birth;
        if (pours) birth = poured(line.x, nth, total);
        else birth = filled(line.x, nth);
        if (birth.wait >= 1e9) break;
        if (!birth.happens || solid_at(birth.position, birth.wait).distance < 0.1 * d_spacing) continue;
        if (fx_turn == 1 && next < capacity())
            store(next, birth, hash(ivec3(nth, line.x + MOST_ROWS * source, int(r_step))));
        next++;
    }
    if (fx_turn == 0) TALLY(source, line.x, next)
    else if (pours) POURED(line.x) = total;
}
