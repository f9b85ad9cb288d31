// One substep: pressure, cohesion and gravity push each drop, which moves and takes a place in its new
// cell. The first turn only gives out places.
#include "common/random.glsl"
#include "neighbours.glsl"

const int MOST_STRIDES = 48;

// Neighbours attract, but those nearer than at rest repel, so that strands do not clump.
float attraction(float near) {
    precise float pull = d_attraction * near * (0.56 - near);
    return pull;
}

// The change of velocity.
vec2 pushed_by_neighbours(vec2 position, float pressure) {
    ivec2 cell = cell_of(position), sum = ivec2(0);
    EACH_PLACE(place, io_crowds, cell, fx_turn - 1) {
        vec3 other = imageLoad(in_pressures, place).xyz;
        Neighbour it = neighbour_at(position, other.xy);
        precise vec2 push = it.toward * ((attraction(it.near) - (pressure + other.z) * it.near) * FIXED);
        sum += ivec2(push);
    }
    Solid solid = solid_at(position, time_after(fx_turn - 1));
    precise float wall = nearness(solid), cling = 0.8 * p_adhesion * d_attraction;
    precise vec2 push = vec2(sum) * PER_FIXED + solid.normal * (wall * (SOLID_DROPS * pressure - cling));
    precise vec2 change = push * (d_reach * d_per_substep * pace());
    return change;
}

// No stride is longer than the way to the nearest solid, so nothing is thin enough to be passed.
vec4 moved(vec2 from, vec2 speed, float seconds) {
    precise vec2 position = from, velocity = speed;
    precise float left = seconds, contact = 0.45 * d_spacing;
    for (int i = 0; i < MOST_STRIDES; i++) {
        precise float time = time_after(fx_turn) - left;
        Solid solid = solid_at(position, time);
        precise float clearance = solid.distance - contact;
        precise vec2 relative = velocity - solid.velocity;
        if (clearance <= 0.0) {
            position = position + solid.normal * min(-clearance, d_spacing);
            relative = relative - solid.normal * min(exact_dot(relative, solid.normal), 0.0);
            velocity = relative + solid.velocity;
        }
        if (left <= 0.0) break;
        precise float stride = max(clearance, 0.0) + 0.15 * d_spacing;
        precise vec2 passing = velocity - mover_velocity(position);
        precise float fastest = max(max(exact_dot(velocity, velocity), exact_dot(passing, passing)), 1e-6);
        precise float taken = min(left, stride * exact_inverse_root(fastest));
        position = position + velocity * taken;
        left = left - taken;
    }
    return motion_of(position, velocity);
}

// Half of an overfull cell's drops are lost, which ones by their positions.
bool is_crowded_out(vec2 position) {
    ivec2 cell = cell_of(position);
    return is_in_grid(cell) && imageLoad(io_crowds, ivec3(cell, fx_turn - 1)).x > uint(PLACES) &&
           (hash(ivec3(floatBitsToInt(position), fx_turn)) & 1u) == 0u;
}

void effect(ivec3 lane) {
    EACH_DROP(drop, lane) {
        float age = age_after(LOAD(drop, TRAITS), fx_turn);
        if (age < 0.0) continue;
        vec4 motion = LOAD(drop, MOTION), surface = LOAD(drop, SURFACE);
        if (fx_turn > 0) {
            precise float seconds = min(age, time_after(1)), slowing = p_drag * seconds;
            precise vec2 velocity = motion.zw * exact_decay(slowing) + vec2(0.0, p_gravity * seconds);
            if (age_after(LOAD(drop, TRAITS), fx_turn - 1) >= 0.0) {
                velocity = velocity + pushed_by_neighbours(motion.xy, surface.w);
                if (is_crowded_out(motion.xy)) motion.x = -1e9;
            }
            motion = moved(motion.xy, velocity, seconds);
            STORE(drop, MOTION, motion);
        }
        ivec2 cell = cell_of(motion.xy);
        uint place = uint(PLACES);
        if (is_in_grid(cell)) place = imageAtomicAdd(io_crowds, ivec3(cell, fx_turn), 1u);
        if (place < uint(PLACES)) imageStore(io_motions, ivec3(place, cell), motion);
        STORE(drop, SURFACE, vec4(surface.xy, place, 0.0));
    }
}
