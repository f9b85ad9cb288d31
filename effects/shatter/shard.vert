// A quad round one shard. With `thickness`, darker copies come first and make its side.
#include "common/tiles.glsl"
#include "flight.glsl"

out vec2 v_source; // where in the picture, from the impact
flat out ivec2 v_shard; // its number and its corners' count
flat out vec4 v_unform; // from the layer to the picture
flat out vec4 v_face; // tilt, angle, and for how long it has been loose
flat out float v_side; // 0 for the face
flat out vec2 v_shift; // to another tile

void main() {
    // The small ones near the impact lie on top.
    int instance = fx_instance / int(d_copies);
    int layers = int(d_layers), shard = int(d_shards) - 1 - instance / layers;
    int count = int(texelFetch(t_middles, shard_texel(shard), 0).z);
    vec2 start = texelFetch(t_middles, shard_texel(shard), 0).xy;
    Pose pose = pose_of(shard, p_age);
    vec2 low = vec2(1e9), high = vec2(-1e9);
    for (int i = 0; i < count; i++) {
        vec2 corner = pose.form * (corner_of(shard, i).xy - start);
        low = min(low, corner);
        high = max(high, corner);
    }
    float side = float(layers - 1 - instance % layers) / 3.0;
    bool shows = count > 0 && determinant(pose.form) > 1e-5 && (side == 0.0 || pose.loose > 0.0);
    mat2 unform = shows ? inverse(pose.form) : mat2(1.0);
    vec2 away = shows ? 0.5 * (low + high) + fx_corner * (0.5 * (high - low) + fx_pixel) : vec2(0.0);
    // A sliver is no thicker than it is wide, or its copies would part.
    vec3 spread = texelFetch(t_spreads, shard_texel(shard), 0).xyz;
    float slimmest = sqrt(max(0.5 * (spread.x + spread.y) - length(vec2(0.5 * (spread.x - spread.y), spread.z)), 0.0));
    float thickness = min(p_thickness, 4.0 * slimmest * determinant(pose.form)) * min(8.0 * pose.loose, 1.0);

    v_source = start + unform * away;
    v_shard = ivec2(shard, count);
    v_unform = vec4(unform);
    v_face = vec4(pose.tilt, pose.angle, pose.loose);
    v_side = side;
    v_shift = quad_shift(p_position + pose.middle, fx_instance % int(d_copies));
    gl_Position = fx_clip(v_shift + p_position + pose.middle + away + side * thickness * (vec2(0.0, 0.45) - pose.tilt));
}
