#include "blob.glsl"

void main() {
    int i = fx_instance;
    place_blob(Quad(p_balls_position(i), vec2(1.0, 0.0), vec2(p_balls_radius(i))), p_balls_weight(i));
}
