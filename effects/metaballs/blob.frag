in vec2 v_corner;
flat in vec4 v_slopes;
flat in vec2 v_blob;

// The field's fall per pixel, the field times the blob's radius, and the field. All four add up.
vec4 effect(vec2 position) {
    float dome = max(1.0 - dot(v_corner, v_corner), 0.0) * (4.0 / 3.0);
    float square = v_blob.x * dome * dome;
    vec2 fall = 8.0 * square * (v_corner.x * v_slopes.xy + v_corner.y * v_slopes.zw);
    return vec4(fall, abs(square) * dome * v_blob.y / 16.0, square * dome);
}
