// What the gas does to the air, in one column's span: buoyancy, vorticity confinement, turbulence,
// and expansion, which goes into w. The turbulence also gives the patches that cool sooner.
#include "noise.glsl"

float spin(ivec3 cell) { return imageLoad(in_curl, clamp(cell, ivec3(0), CELLS - 1)).w; }

// It pushes round each vortex, to make up for what the grid loses.
vec3 confinement(ivec3 cell) {
    precise vec3 slope = vec3(spin(cell + X) - spin(cell - X), spin(cell + Y) - spin(cell - Y), spin(cell + Z) - spin(cell - Z));
    precise vec3 inward = slope * exact_inverse_root(exact_dot(slope, slope) + 1e-4);
    return exact_cross(inward, imageLoad(in_curl, cell).xyz);
}

vec4 turbulence(ivec3 cell) {
    precise vec3 at = (vec3(cell) + 0.5) * d_per_swirl;
    precise vec3 large = at + vec3(0.3, 0.9, 0.3) * d_stirred, small = 2.3 * at + vec3(-0.8, 1.1, -0.7) * d_stirred;
    precise vec4 sum = noise_at(large, 1) + 0.7 * noise_at(small, 2);
    return sum;
}

void effect(ivec3 cell) {
    ivec2 span = ivec2(imageLoad(in_around, cell).xy);
    for (cell.z = span.x; cell.z < span.y; cell.z++) {
        vec4 gas = imageLoad(in_mean, cell);
        precise vec4 on_face = 0.5 * (gas + imageLoad(in_mean, max(cell - Y, 0)));
        precise vec3 push = vec3(0.0, (p_weight * on_face.SMOKE - p_buoyancy * on_face.HEAT) * d_per_cell, 0.0);
        if (p_vorticity > 0.0) push = push + confinement(cell) * (p_vorticity * presence(gas));
        vec4 noise = turbulence(cell);
        push = push + noise.xyz * (p_turbulence * d_per_cell * presence(gas));
        imageStore(io_patches, cell, flushed(noise.wwww));
        precise vec4 velocity = vec4(imageLoad(in_velocity, cell).xyz + push * fx_delta,
                                     p_expansion * gas.FUEL * burning(gas) * exact_reciprocal(fx_delta));
        imageStore(io_velocity, cell, bounded_speed(velocity));
    }
}
