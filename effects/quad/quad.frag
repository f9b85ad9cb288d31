const float MOST_TAPS = 16.0;

// Weighted by the opposite triangles, the corners make a parallelogram in homogeneous coordinates.
vec3 corner(int i) {
    return mat3(d_across, d_down, 0.0, 0.0, 1.0) * vec3(p_corners[i] - d_middle, 1.0) * (d_areas[i] / d_most);
}

// The share of a pixel between two lines, each of which is positive on the inside.
float between(vec3 point, vec3 first, vec3 second) {
    return max(fx_cover(-dot(first, point) / length(first.xy)) + fx_cover(-dot(second, point) / length(second.xy)) - 1.0, 0.0);
}

// A pixel covers an ellipse of the picture. A mipmap fits its short axis, and taps line its long one.
vec4 filtered(sampler2D picture, vec2 uv, vec2 u_slope, vec2 v_slope, bool is_seen) {
    if (FX_PIXEL_ART) return textureLod(picture, uv, 0.0);
    vec2 texels = vec2(textureSize(picture, 0));
    u_slope *= texels.x * fx_pixel;
    v_slope *= texels.y * fx_pixel;
    float uu = dot(u_slope, u_slope), vv = dot(v_slope, v_slope), both = dot(u_slope, v_slope);
    float mean = (uu + vv) / 2.0, spread = length(vec2((uu - vv) / 2.0, both));
    vec2 axis = normalize(vec2(max(spread + abs(uu - vv) / 2.0, 1e-9), both));
    if (vv > uu) axis = axis.yx;
    float major = sqrt(mean + spread), minor = max(sqrt(max(mean - spread, 0.0)), max(major / MOST_TAPS, 1.0));
    float taps = is_seen ? clamp(ceil(major / minor - 0.05), 1.0, MOST_TAPS) : 1.0;
    vec2 stride = axis * (major - minor) / max(taps - 1.0, 1.0) / texels;
    vec4 sum = vec4(0.0);
    for (float i = 0.0; i < taps; i++) sum += textureLod(picture, uv + (i - (taps - 1.0) / 2.0) * stride, log2(minor));
    return sum / taps;
}

vec4 side(sampler2D picture, bool is_mirrored, vec2 position) {
    vec3 origin = corner(0), right = corner(1) - origin, down = corner(3) - origin;
    float facing = sign(d_facing);
    vec3 u_row = facing * cross(down, origin), v_row = facing * cross(origin, right), w_row = facing * cross(right, down);
    if (is_mirrored) u_row = w_row - u_row;

    vec3 point = vec3(position - d_middle, 1.0);
    vec2 beyond = max(-position, position - fx_size);
    float coverage = min(between(point, u_row, w_row - u_row) * between(point, v_row, w_row - v_row),
                         fx_cover(beyond.x) * fx_cover(beyond.y));
    float w = max(dot(w_row, point), 1e-3);
    vec2 uv = clamp(vec2(dot(u_row, point), dot(v_row, point)) / w, 0.0, 1.0);
    vec4 color = filtered(picture, uv, (u_row.xy - uv.x * w_row.xy) / w, (v_row.xy - uv.y * w_row.xy) / w, coverage > 0.0);
    color.rgb *= mix(1.0, abs(d_facing), p_shade);
    return coverage > 0.0 ? color * p_tint * coverage : vec4(0.0);
}

vec4 front(vec2 position) { return side(p_image, false, position); }

vec4 back(vec2 position) { return side(p_back, true, position); }
