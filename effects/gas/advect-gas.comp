// Carries one fine column of the gas, or of its colour, along the flow.
#include "cubic.glsl"
#include "noise.glsl"

DEFINE_SAMPLER(path_at, in_paths, CELLS - 1)
DEFINE_SAMPLER(solid_at, in_solid, CELLS - 1)

// One pattern gives way to the next, so that no place keeps its own.
vec4 fine_noise(ivec3 fine) {
    precise float pattern = floor(d_patterns), share = d_patterns - pattern;
    return exact_mix(imageLoad(in_noise, (fine + noise_start(8192 + int(pattern))) & NOISE_MASK),
                     imageLoad(in_noise, (fine + noise_start(8193 + int(pattern))) & NOISE_MASK), share);
}

vec4 carried(ivec3 fine, vec3 swirl) {
    precise vec3 centre = (vec3(fine) + 0.5) * d_fine, texel = centre - 0.5;
    vec4 path = path_at(texel);
    // Swirls too small for the solver, as strong as the shear that would feed them.
    precise float stir = min(path.w * p_wisps, 1.5 * d_fine);
    precise vec3 start = centre + path.xyz + swirl * stir;
    precise vec3 source = start * float(p_detail) - 0.5;
    interpolated found = interpolate(source, FINE_CELLS - 1);
    precise float kept = stays_inside(start);
    if (p_colliders_count > 0) kept = kept * exact_saturate(-2.0 * (solid_at(texel).w - 2.0));
    precise vec4 value = min(max(found.value, found.least), found.most) * kept;
    return value;
}

vec4 reacted(vec4 gas, float noise) {
    precise float uneven = (1.0 + p_patchiness * min(max(noise, -1.0), 1.0)) * fx_delta;
    precise float burnt = gas.FUEL * burning(gas);
    precise float flame = gas.FLAME + burnt, lasting = flame * exact_decay(d_flame_decay * fx_delta);
    precise float heat = gas.HEAT + burnt * p_burn_heat;
    precise float smoke = (gas.SMOKE + (flame - lasting) * p_soot) * exact_decay(p_dissipation * uneven);
    // Thick gas keeps its heat, so a fireball darkens from the outside in.
    precise float cover = 1.0 + p_insulation * (gas.FUEL + smoke + lasting);
    precise float cooling = p_cooling * uneven * (0.5 + min(heat, 4.0)) * exact_reciprocal(cover);
    precise vec4 next = vec4(gas.FUEL - burnt, heat * exact_decay(cooling), smoke, lasting);
    return min(next, MOST_GAS);
}

#define FOR_SPAN(fine) \
    ivec2 span = ivec2(imageLoad(in_reach, fine / p_detail).xy) * p_detail; \
    for (fine.z = span.x; fine.z < span.y; fine.z++)

void gas(ivec3 fine) {
    FOR_SPAN(fine) {
        vec4 noise = fine_noise(fine);
                precise float patchy = 0.7 * noise.w + 1.5 * imageLoad(in_patches, fine / p_detail).x;
        imageStore(io_next, fine, exact_halves(reacted(carried(fine, noise.xyz), patchy), LEAST_GAS));
    }
}

void dye(ivec3 fine) {
    FOR_SPAN(fine) imageStore(io_next, fine, carried(fine, fine_noise(fine).xyz));
}
