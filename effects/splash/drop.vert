// Each drop is an ellipse that lies along its neighbours, so that sheets and strands are smooth.
#include "blob.glsl"
#include "common/math.glsl"
#include "common/random.glsl"

void main() {
    Drop drop = read_drop(fx_instance, 1.0);
    float alone = 1.0 - smoothstep(1.0, 3.0, drop.crowd), variation = random1(hash(floatBitsToInt(drop.grain)));
    // A strand of single drops would be even all along, where a real one swells and necks.
    float bead = exp(0.55 * sin(5.0 * drop.grain));
    float spacings = mix(mix(1.5 * bead, 2.3, drop.crowded), p_drop_size * mix(0.55, 1.5, variation * variation), alone);

    // Stretches add up when their angles are doubled.
    vec2 doubled = drop.heading.x * drop.heading + drop.heading.y * vec2(-drop.heading.y, drop.heading.x);
    vec2 stretch = 0.75 * drop.drawn_out + drop.streak * doubled;
    float angle = 0.5 * atan(stretch.y, stretch.x + 1e-9);
    vec2 half_size = spacings * sqrt(drop.left) * exp(vec2(0.7, -0.3) * min(length(stretch), 1.4));

    // The field is 1 within the liquid, and thin liquid is made heavier so that it shows.
    float even = 4.0 / (PI * max(half_size.x * half_size.y, 1e-9));
    float weight = mix(min(1.5 * even * bead * bead * bead, 1.2), min(even, 1.0), drop.crowded) * drop.left + 0.8 * alone;
    place_blob(drop.middle, vec2(cos(angle), sin(angle)), half_size * d_spacing, weight * drop.presence);
}
