#include "camera.glsl"
#include "common/random.glsl"

// Where a copy stands within its tile, from 0 to 1. Steps of the golden ratio across, and even
// steps along, leave neither gaps nor clumps at any count.
vec2 spot(int copy, uint pattern, vec2 chance) {
    float across = 0.5 + random1(uint(copy) * 0x9E3779B9u) + r_jitter * random1(pattern);
    vec2 spacing = sqrt((r_area.yx + 1e-6) / (r_area + 1e-6) / float(r_count));
    return vec2(across, (float(copy) + 0.5) / float(r_count)) + 0.7 * r_jitter * spacing * (chance - 0.5);
}

void main() {
    int copy = gl_InstanceID % max(r_count, 1), tile = gl_InstanceID / max(r_count, 1);
    uint pattern = hash(int(r_seed)), bits = scramble(pattern + uint(copy));
    vec2 at = spot(copy, pattern, random2(bits));
    vec4 varies = random4(scramble(bits)) * 2.0 - 1.0;

    float x = (fract(at.x) - 0.5) * max(r_area.x - r_clearing, 0.0);
    x += (x < 0.0 ? -0.5 : 0.5) * r_clearing;
    float depth = r_area.y * float(r_tiles);
    float z = mod((at.y + float(tile)) * r_area.y - r_shift, max(depth, 1e-20)) - 0.5 * depth;

    float heading = radians(r_heading + r_vary_heading * varies.x);
    vec2 by = vec2(cos(heading), sin(heading));
    float scale = r_scale * (1.0 + r_vary_scale * varies.y);
    vec3 tint = r_color.rgb * (1.0 + r_vary_color * (0.5 * varies.z + vec3(0.5, 0.0, -0.5) * varies.w));
    place(r_position + vec3(x, 0.0, z) + scale * turn(fx_mesh_position, by), turn(fx_mesh_normal, by),
          tint);
}
