#include "common/math.glsl"
#include "source.glsl"

// The box round the cone.
void main() {
    place_source();
    float half_cone = radians(r_cone) / 2.0;
    vec2 reach = vec2(fx_corner.x > 0.0 ? 1.0 : max(-cos(half_cone), 0.0), sin(min(half_cone, PI / 2.0)));
    gl_Position = fx_clip(origin + turned(fx_corner * (reach * r_radius + fx_pixel), radians(r_direction)));
}
