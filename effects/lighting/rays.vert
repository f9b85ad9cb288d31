#include "source.glsl"

void main() {
    place_source();
    gl_Position = first_texels(vec2(r_spokes + 1.0, r_slices));
}
