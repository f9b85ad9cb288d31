// The sum of the waves at u, and its slope.
vec2 waves(float u) {
    vec3 scale = vec3(1.0, 0.5, 2.0) * p_frequency;
    vec3 weight = p_waves == p_waves_1 ? vec3(1.0, 0.0, 0.0) : vec3(1.0, 0.5, 0.5);
    vec3 angle = scale * u + d_phase;
    return vec2(dot(weight, sin(angle)), dot(weight * scale, cos(angle)));
}

vec4 effect(vec2 position) {
    vec2 uv = position / fx_size, wave = d_swell * waves(uv.x);
    float surface = 1.0 - p_fill - wave.x;
    float above = (surface - uv.y) * fx_size.y / length(vec2(1.0, wave.y * fx_size.y / fx_size.x));
    vec4 color = p_color;
    if (p_texture_set) color *= texture(p_texture, vec2(uv.x, uv.y + wave.x));
    return color * fx_cover(above);
}
