#include "common/emitter.glsl"
#include "common/tiles.glsl"

out vec2 v_corner;
flat out float v_alpha;

void main() {
    Particle firefly = emitted(fx_instance / int(d_copies));
    Quad quad = quad_of(firefly, vec2(1.0, 0.0), vec2(firefly.size));
    v_alpha = firefly.alpha * keep_visible(quad);
    if (p_from_scene) v_alpha *= fx_input(firefly.born).a;
    v_corner = fx_corner;
    gl_Position = fx_clip(corner_of(quad, fx_corner) + quad_shift(quad.middle, fx_instance % int(d_copies)));
}
