// Ends a step: each drop ages, and learns from its neighbours how it is to be drawn.
#include "neighbours.glsl"

void effect(ivec3 lane) {
    EACH_DROP(drop, lane) {
        vec4 motion = LOAD(drop, MOTION), traits = LOAD(drop, TRAITS), surface = LOAD(drop, SURFACE);
        ivec2 cell = cell_of(motion.xy);
        ivec4 firsts = ivec4(0);
        ivec3 seconds = ivec3(0);
        EACH_PLACE(place, in_crowds, cell, p_substeps) {
            vec4 other = imageLoad(in_motions, place);
            precise vec2 away = min(max((other.xy - motion.xy) * d_per_reach, -2.0), 2.0);
            precise float squared = min(exact_dot(away, away), 1.0), weight = (1.0 - squared * squared) * FIXED;
            precise vec2 slip = min(abs(other.zw - motion.zw) * exact_reciprocal(max(fx_size.x, fx_size.y)), 8.0);
            precise vec4 first = vec4(away, 1.0, slip.x + slip.y) * weight;
            precise vec3 second = away.xyx * away.xyy * weight;
            firsts += ivec4(first);
            seconds += ivec3(second);
        }
        precise float crowd = max(float(firsts.z) * PER_FIXED, 1.0), each = exact_reciprocal(crowd) * PER_FIXED;
        precise vec2 middle = vec2(firsts.xy) * each;
        precise vec3 spread = vec3(seconds) * each - middle.xyx * middle.xyy;
        precise vec2 drawn_out = vec2(spread.x - spread.y, 2.0 * spread.z) * exact_reciprocal(spread.x + spread.y + 0.02);
        // Beside a solid the liquid is whole, though the neighbours lie to one side.
        Solid solid = solid_at(motion.xy, fx_delta);
        precise float wall = exact_saturate(2.2 * nearness(solid)), whole = wall * exact_saturate(0.25 * crowd - 0.75);
        precise vec4 shape = vec4(middle * (1.0 - wall) - solid.normal * (0.2 * whole), drawn_out * (1.0 - whole));

        // Shapes change over a few steps, or drops would flicker.
        precise float settling = 40.0 * fx_delta, fading = fx_delta * d_foam_decay;
        precise float kept = surface.x < 0.0 ? 0.0 : exact_decay(settling);
        precise float churn = max(float(firsts.w) * each - 0.06, 0.0);
        precise float foam = min(surface.y * exact_decay(fading) + 60.0 * churn * fx_delta, 1.0);
        precise float age = traits.x + fx_delta, dense = crowd + 2.0 * whole;
        STORE(drop, TRAITS, vec4(flushed(age), traits.yzw));
        STORE(drop, SHAPE, flushed(exact_mix(shape, LOAD(drop, SHAPE), kept)));
        STORE(drop, SURFACE, flushed(vec4(exact_mix(dense, surface.x, kept), foam, 0.0, 0.0)));
    }
}
