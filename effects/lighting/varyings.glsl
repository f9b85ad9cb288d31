// What the fragment shaders need of a light. llvmpipe reads these much faster than uniforms, which it
// reloads for every few pixels and in every round of a loop.
#if FX_IS_VERTEX
#define VARYING flat out
#else
#define VARYING flat in
#endif

VARYING struct Source {
    vec2 origin;
    vec3 brightness;
    float radius, falloff, elevation;
} source;

// Where a direction and a distance lie on the wheel, in texels.
VARYING struct Wheel {
    float facing, spokes_a_radian, spokes;
    float near, rings_a_pixel;
    float size, slices;
    vec2 texel;
} wheel;

float in_rings(float away) { return (away - wheel.near) * wheel.rings_a_pixel; }
