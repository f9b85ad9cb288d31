// Takes a vertex from the world to the picture. The stage's axes turn with the camera's yaw: x is
// right, y is up and z is towards the camera. Its origin is the target, and its unit one span.
#include "view.glsl"

out vec3 v_point;
out vec2 v_uv;
// A pixel's centre may lie far outside a sliver, where these would sparkle.
centroid out vec3 v_normal, v_from_focus;
centroid out vec4 v_color;

// Clockwise from above, by an angle's cosine and sine.
vec3 turn(vec3 v, vec2 by) { return vec3(v.x * by.x - v.z * by.y, v.y, v.x * by.y + v.z * by.x); }

void place(vec3 world, vec3 normal, vec3 tint) {
    v_from_focus = turn(world - p_focus, d_yaw_turn);
    float ahead = max(-v_from_focus.z, 0.0);
    v_point = turn(world - p_target, d_yaw_turn);
    v_point.y -= p_curvature * ahead * ahead;
    v_point *= d_per_unit;
    v_normal = turn(normal, d_yaw_turn);
    v_uv = fx_mesh_uv;
    v_color = fx_to_mixed(fx_mesh_color * vec4(tint, 1.0));

    vec3 view = to_view(v_point);
    float w = 1.0 - 2.0 * d_slope * view.z;
    vec2 position = 0.5 * fx_size * w + vec2(view.x, -view.y) * fx_size.y * p_zoom;
    // A perspective camera sees from a hundredth of the way to its target, and without end.
    float depth = p_camera == p_camera_perspective ? w - 0.02 : -view.z / 256.0;
    gl_Position = vec4(fx_to_clip * vec3(position, w), depth, w);
}
