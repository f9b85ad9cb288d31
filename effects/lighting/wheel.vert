#include "source.glsl"

void main() {
    place_source();
    gl_Position = first_texels(vec2(r_spokes, r_rings) + 1.0);
}
