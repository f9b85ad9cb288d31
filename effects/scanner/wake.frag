// For each place along the sweep: 1 if the line is on it, falling to 0 for `wake` seconds ago.
vec4 effect(vec2 position) {
    float place = fx_uv(position).x, freshness = 0.0;
    for (int i = d_swept_count - 1; i > 0; i--) {
        float from = d_swept_at(i), move = d_swept_at(i - 1) - from;
        // A jump, as at the end of a loop, passes over nothing.
        bool moves = abs(move) > 1e-9 && abs(move) < 0.5;
        float share = moves ? (place - from) / move : -1.0;
        if (share >= 0.0 && share <= 1.0)
            freshness = 1.0 - (float(i) - share) / float(d_swept_count - 1);
    }
    return vec4(freshness);
}
