// From the stage's axes to the camera's own, in which z points at the viewer.
vec3 to_view(vec3 v) {
    vec2 by = d_pitch_turn;
    return vec3(v.x, v.y * by.x - v.z * by.y, v.y * by.y + v.z * by.x);
}
