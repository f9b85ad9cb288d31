#include "source.glsl"

void main() {
    place_source();
    gl_Position = any(FX_TILE) ? vec4(fx_corner, 0.0, 1.0) : fx_clip(source.origin + fx_corner * r_glow_radius);
}
