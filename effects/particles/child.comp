// Fills the slots of children whose time has come. It goes by what has happened to the parent so far,
// and not by this step alone, so the two layers need not step together.
#include "newborn.glsl"

// Two of the longest steps. A birth that lies further back was before this layer began.
const float LATEST = 0.07;
const float NEVER = 1e9;

// The parent's age when it has its child of that number.
float due_at(int number, int id, vec4 vitals, vec4 hit) {
    vec2 random = random2(scramble(hash(id) + 5u));
    if (p_on == p_on_life) {
        precise float age = DIVIDED(float(number) + random.x, d_most_born.y), least_rate = random.y * d_most_born.y;
        return age <= vitals.y && least_rate < p_rate ? age : NEVER;
    }
    int event = number / max(int(d_most_born.x), 1);
    if (number - event * int(d_most_born.x) >= p_burst) return NEVER;
    if (p_on == p_on_hit) return int(hit.w) >> 16 == event + 1 ? hit.z : NEVER;
    return p_on == p_on_birth ? 0.0 : vitals.y;
}

// The turn that takes straight up to the surface's normal.
vec2 turn_at(vec4 hit) {
    vec2 normal = exact_mapped(p_parent_from, vec2(((ivec2(hit.w) >> ivec2(8, 0)) & 255) - 127), 0.0);
    precise vec2 turn = DIVIDED(vec2(-normal.y, normal.x), max(fine_length(normal), 1e-6));
    return turn;
}

vec4 effect(ivec3 cell) {
    ivec2 occupant = occupant_of(cell);
    if (occupant.x < 0) return vec4(0.0);
    if (occupant.x < d_births_new) store(cell, VITALS, vec4(0.0));
    else if (imageLoad(in_particles, ivec3(cell.xy, VITALS)).y > 0.0) return stride_of(fx_delta);

    Ring ring = ring_of(imageLoad(in_parents_ring, ivec3(0)));
    if (occupant.x >= ring.count) return vec4(0.0);
    int parent = occupant.y / int(d_per_parent), slot = round_ring(ring, occupant.x) * int(d_of_parent.z) + parent;
    int id = id_of(occupant.x, occupant.y);
    vec4 vitals = imageLoad(in_parents, cell_of_slot(slot, VITALS)), hit = imageLoad(in_parents, cell_of_slot(slot, HIT));
    precise float due = due_at(occupant.y - parent * int(d_per_parent), id, vitals, hit), age = vitals.x - due;
    if (vitals.y == 0.0 || age < 0.0 || age > LATEST) return vec4(0.0);

    // Back along the parent's flight, but not through what it has hit since.
    vec4 motion = imageLoad(in_parents, cell_of_slot(slot, MOTION));
    precise vec2 at = hit.w > 0.0 && hit.z >= due ? hit.xy : motion.xy - motion.zw * (min(vitals.x, vitals.y) - due);
    vec3 even = even_random(id);
    precise vec2 offset = birthplace(even.xy) * p_extent;
    Flight flight = launched(id, even, offset, vec4(exact_mapped(p_parent_from, at, 1.0), d_aim.x, p_speed),
                             vec4(p_extent, d_aim.y, p_size), vec3(0.0, 0.0, p_outward));
    if (p_on == p_on_hit) {
        flight.offset = exact_turned(flight.offset, turn_at(hit));
        flight.velocity = exact_turned(flight.velocity, turn_at(hit));
    }
    precise vec2 velocity = flight.velocity + p_inherit * exact_mapped(p_parent_from, motion.zw, 0.0);
    flight.velocity = velocity;
    give_birth(cell, flight, p_size, p_inherit_tint ? vitals.w : own_tint(id));
    return stride_of(age);
}
