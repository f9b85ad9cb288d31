// Gives the air within one emitter its velocity. Its blast goes into w, as expansion per second.
#include "emitter.glsl"

void effect(ivec3 offset) {
    ivec3 cell = ivec3(r_low) + offset;
    precise vec3 centre = vec3(cell) + 0.5;
    vec2 here = emitted(to_pixels(centre), d_cell);
    vec4 velocity = imageLoad(in_velocity, cell);
    precise vec3 wanted = (r_velocity * here.y + r_motion * r_inherit) * d_per_cell;
    precise float expansion = velocity.w + r_swell * here.x * here.y;
    if (r_blows > 0.0) velocity.xyz = exact_mix(velocity.xyz, wanted, here.x);
    imageStore(io_velocity, cell, bounded_speed(vec4(velocity.xyz, expansion)));
}
