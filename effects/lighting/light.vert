#include "common/math.glsl"
#include "source.glsl"

// An octagon round the light, or the box round a cone of under half a turn.
void main() {
    place_source();
    const float SIDE = 0.41422;
    const vec2 OCTAGON[4] = vec2[](vec2(-1.0, SIDE), vec2(-SIDE, 1.0), vec2(SIDE, 1.0), vec2(1.0, SIDE));
    vec2 corner = OCTAGON[gl_VertexID / 2];
    if (r_cone < 180.0) corner = vec2(corner.x > 0.0, sin(radians(r_cone) / 2.0));
    corner = corner * r_radius + vec2(gl_VertexID < 4 ? -fx_pixel : fx_pixel, fx_pixel);
    if (gl_VertexID % 2 == 1) corner.y = -corner.y;
    gl_Position = fx_clip(source.origin + turned(corner, radians(r_direction)));
    if (any(FX_TILE)) gl_Position = vec4(2.0 * OCTAGON[gl_VertexID / 2] * vec2(1, 1 - gl_VertexID % 2 * 2), 0.0, 1.0);
}
