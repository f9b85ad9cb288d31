// A bright point in a wide halo: 1 in the middle, and 0 from a distance of 1.
float spark_light(vec2 at) {
    float square = dot(at, at), dome = max(1.0 - square, 0.0);
    return dome * dome / (1.0 + 7.0 * square);
}
