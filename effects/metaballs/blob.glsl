#include "common/emitter.glsl"

out vec2 v_corner;
flat out vec4 v_slopes; // what a step along each of the corner's axes does to the field's slope
flat out vec2 v_blob; // weight and radius

// `quad` spans the blob as it looks alone.
void place_blob(Quad quad, float weight) {
    vec2 per_pixel = 0.5 / max(quad.half_size, 0.01);
    v_corner = fx_corner;
    v_slopes = vec4(quad.axis * per_pixel.x, vec2(-quad.axis.y, quad.axis.x) * per_pixel.y);
    v_blob = vec2(weight, quad.half_size.y);
    gl_Position = fx_clip(corner_of(quad, 2.0 * fx_corner));
}
