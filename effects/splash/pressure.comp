// Each drop's pressure from how crowded it is, and the friction of its neighbours.
#include "neighbours.glsl"

const float REST_DENSITY = 1.716; // of drops packed as hexagons, each with an area of the spacing squared
const float STIFFNESS = 0.13; // about half of what is stable
const float BULK_DAMPING = 0.4; // in substeps; it stills sound, and leaves flow alone

void effect(ivec3 lane) {
    EACH_DROP(drop, lane) {
        vec4 traits = LOAD(drop, TRAITS);
        float age = age_after(traits, fx_turn - 1);
        if (age < 0.0) continue;
        vec4 motion = LOAD(drop, MOTION);
        ivec2 cell = cell_of(motion.xy);
        precise float to_reaches = d_substep * d_per_reach, from_reaches = d_reach * d_per_substep;
        ivec4 crowding = ivec4(0);
        ivec2 dragged = ivec2(0);
        EACH_PLACE(place, in_crowds, cell, fx_turn - 1) {
            vec4 other = imageLoad(in_motions, place);
            Neighbour it = neighbour_at(motion.xy, other.xy);
            precise vec2 slip = min(max((other.zw - motion.zw) * to_reaches, -8.0), 8.0) * (it.near * FIXED);
            precise vec4 terms = vec4(it.near * it.near * FIXED, it.near * FIXED, exact_dot(slip, it.toward), abs(slip.x) + abs(slip.y));
            crowding += ivec4(terms);
            dragged += ivec2(slip);
        }
        Solid solid = solid_at(motion.xy, time_after(fx_turn - 1));
        precise float wall = nearness(solid);
        precise vec2 wall_slip = (solid.velocity - motion.zw) * to_reaches * wall;
        precise vec4 sums = vec4(crowding) * PER_FIXED;
        precise float density = sums.x - 1.0 + SOLID_DROPS * wall * wall;
        precise float squeezing = 2.0 * (SOLID_DROPS * exact_dot(wall_slip, solid.normal) - sums.z);
        // A nozzle may pour into a crowd, which must then give way gently.
        precise float grown = p_emitters_pours(int(traits.z)) > 0.0 ? min(age * d_per_substep * 0.0125, 1.0) : 1.0;
        precise float excess = min(density - REST_DENSITY, 0.004 + 3.0 * (grown * grown) * (grown * grown) * (grown * grown));
        precise float pressure = STIFFNESS * min(max(excess + BULK_DAMPING * squeezing, 0.0), 3.0);
        // Thin liquid slides along a solid, and thick liquid sticks.
        precise float grip = 6.0 * p_viscosity;
        // Shear adds friction, for the eddies that are smaller than a drop, as in Smagorinsky's model.
        precise float shear = sums.w + grip * (abs(wall_slip.x) + abs(wall_slip.y));
        precise float friction = min(d_friction + min(3.0 * p_viscosity, 0.3) * shear, 1.0);
        precise float share = friction * pace() * exact_reciprocal(max(sums.y + grip * wall, 5.0));
        precise vec2 velocity = motion.zw + (vec2(dragged) * PER_FIXED + grip * wall_slip) * (share * from_reaches);

        vec4 surface = LOAD(drop, SURFACE);
        STORE(drop, MOTION, motion_of(motion.xy, velocity));
        STORE(drop, SURFACE, vec4(surface.xyz, flushed(pressure)));
        if (surface.z < float(PLACES)) imageStore(io_pressures, ivec3(surface.z, cell), vec4(motion.xy, flushed(pressure), 0.0));
    }
}
