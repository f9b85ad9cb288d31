#include "blob.glsl"

void main() {
    Particle drop = emitted(fx_instance);
    place_blob(quad_of(drop, vec2(1.0, 0.0), vec2(drop.size)), drop.alpha);
}
