// Filling a slot at a birth.
#include "step.glsl"

// Its rank, and its number within its block. The rank is -1 if the slot is not in use.
ivec2 occupant_of(ivec3 cell) {
    Ring ring = ring_of(imageLoad(in_ring, ivec3(0)));
    ivec2 place = in_blocks(cell.x + 2048 * cell.y);
    int rank = round_ring(ring, place.x);
    return ivec2(place.x < ring.size && rank < ring.count ? rank : -1, place.y);
}

void store(ivec3 cell, int z, vec4 value) { imageStore(io_particles, ivec3(cell.xy, z), value); }

void give_birth(ivec3 cell, Flight flight, float size, float tint) {
    precise vec2 at = flight.middle + flight.offset;
    vec4 motion = bounded(vec4(at, flight.velocity));
    store(cell, MOTION, motion);
    store(cell, VITALS, bounded(vec4(0.0, flight.lifetime, size, tint)));
    store(cell, HIT, vec4(0.0));
    store(cell, DRIFT, vec4(0.0, 0.0, 0.0, flight.phase));
    if (d_most_swirl > 0.0) store(cell, ORBIT, bounded(vec4(flight.offset, flight.velocity)));
    for (int i = 0; i < int(d_samples); i++) store(cell, PAST + i, vec4(motion.xy, 0.0, 0.0));
}
