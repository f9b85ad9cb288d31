// One texel for each joint, from the head: where it is.
const int TAPS = 96;

vec4 effect(vec2 position) {
    float share = floor(fx_coord.x) / float(p_segments), ago = share * p_length;
    if (p_path_set) return vec4(p_path(1.0 - share), 0.0, 1.0);
    vec2 target = d_past(ago);
    if (p_lag <= 0.0) return vec4(target, 0.0, 1.0);
    // A mean of differences, so that a target at rest gives exactly its own place.
    vec3 sum = vec3(0.0);
    for (int i = 0; i < TAPS; i++) {
        float older = d_memory * (float(i) + 0.5) / float(TAPS);
        sum += exp(-older / p_lag) * vec3(d_past(ago + older) - target, 1.0);
    }
    return vec4(target + sum.xy / sum.z, 0.0, 1.0);
}
