// Signed distances in pixels, negative inside, from a point measured from the shape's middle.

float box_distance(vec2 point, vec2 half_size, float radius) {
    radius = min(radius, min(half_size.x, half_size.y));
    vec2 beyond = abs(point) - half_size + radius;
    return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - radius;
}

// Exact for a circle and near any outline, which is where edges and strokes need it.
float ellipse_distance(vec2 point, vec2 half_size) {
    vec2 unit = abs(point) / half_size + 1e-6;
    float reach = length(unit);
    return (reach - 1.0) * reach / length(unit / half_size);
}

// Unsigned.
float segment_distance(vec2 point, vec2 from, vec2 to) {
    vec2 along = to - from;
    float share = clamp(dot(point - from, along) / max(dot(along, along), 1e-12), 0.0, 1.0);
    return length(point - from - share * along);
}
