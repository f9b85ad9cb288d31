// A particle for drawing, whether it is a closed form or was simulated.
#include "common/emitter.glsl"
#include "slots.glsl"

struct Shown {
    Particle particle;
    vec4 tint;
    float airborne; // in seconds; at rest it does not spin
    int place;      // its slot, or its number among the births
};

vec4 state_of(int slot, int z) { return texelFetch(t_particles, cell_of_slot(slot, z), 0); }

// The points of its path, from 0 at its head: a position, and how long ago it was there.
vec3 path_point(Shown shown, int number) {
    float age = shown.particle.age;
    if (number <= 0) return vec3(shown.particle.at, 0.0);
    if (!FX_HAS_STATE) {
        float ago = min(float(number) * p_trail / d_segments, age);
        return vec3(flown(flight_of(shown.place), age - ago), ago);
    }
    vec4 past = state_of(shown.place, PAST + min(number, int(d_samples)) - 1);
    return vec3(past.xy, max(age - past.z, 0.0));
}

// The point between two that lies no more than `ago` back.
vec3 cut_at(vec3 newer, vec3 older, float ago) {
    return older.z > ago ? mix(newer, older, (ago - newer.z) / max(older.z - newer.z, 1e-9)) : older;
}

vec2 simulated_streak(Shown shown) {
    vec3 newer = path_point(shown, 0), older = newer;
    for (int i = 1; i <= int(d_samples) && older.z < p_stretch; i++) {
        newer = older;
        older = path_point(shown, i);
    }
    return shown.particle.at - cut_at(newer, older, p_stretch).xy;
}

// They are numbered from the oldest.
Shown shown_of(int i) {
    if (!FX_HAS_STATE) {
        Particle particle = emitted(i);
        return Shown(particle, p_tint(own_tint(d_births_id(i))), particle.age, i);
    }
    Ring ring = ring_of(texelFetch(t_ring, ivec3(0), 0));
    ivec2 occupant = in_blocks(i);
    int rank = d_births_count - 1 - occupant.x, slot = round_ring(ring, min(rank, ring.size - 1)) * int(d_block_size) + occupant.y;
    vec4 vitals = state_of(slot, VITALS);
    bool is_born = rank < ring.count && vitals.y > 0.0;
    Shown shown = Shown(aged(id_of(rank, occupant.y), vitals.x, max(vitals.y, 1e-6), is_born ? vitals.z : 0.0),
                        p_tint(vitals.w), state_of(slot, DRIFT).z, slot);
    shown.particle.at = state_of(slot, MOTION).xy;
    if (p_emit_from_set) shown.tint *= state_of(slot, DYE);
    if (p_stretch > 0.0) shown.particle.streak = simulated_streak(shown);
    return shown;
}
