#include "source.glsl"

void main() {
    place_source();
    gl_Position = fx_clip(source.origin + fx_corner * r_glow_radius);
}
