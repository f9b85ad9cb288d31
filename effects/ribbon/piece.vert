// A quad round one piece and the bend that joins it to the next. The tail is drawn first.
flat out vec4 v_ends;     // the end toward the head, then that toward the tail
flat out vec4 v_headings; // toward the tail: its own, then the next piece's, or 0 at an end
flat out vec4 v_extent;   // the share of the length at each end, and the radius there
flat out vec4 v_mitres;   // at each end, the mean heading of a gentle bend, or else 0
flat out float v_capped;  // 1 if nothing joins it on the side of the head

vec2 joint(int index) { return texelFetch(t_spine, ivec2(clamp(index, 0, p_segments), 0), 0).xy; }

// 0 where the target stood still, and beyond the ribbon's ends.
vec2 heading_of(int piece) {
    vec2 run = joint(piece + 1) - joint(piece);
    return dot(run, run) > 1e-5 ? normalize(run) : vec2(0.0);
}

vec2 mitre(vec2 before, vec2 after) { return dot(before, after) > 0.8 ? normalize(before + after) : vec2(0.0); }

void main() {
    int piece = p_segments - 1 - fx_instance;
    vec2 last = heading_of(piece - 1), heading = heading_of(piece), next = heading_of(piece + 1);
    bool is_still = heading == vec2(0.0);
    if (is_still) heading = vec2(-1.0, 0.0), next = vec2(0.0);
    vec2 shares = vec2(piece, is_still ? piece : piece + 1) / float(p_segments);
    v_ends = vec4(joint(piece), joint(piece + 1));
    v_headings = vec4(heading, next);
    v_extent = vec4(shares, 0.5 * p_thickness * vec2(p_taper(shares.x), p_taper(shares.y)));
    v_mitres = vec4(mitre(last, heading), mitre(heading, next));
    v_capped = float(last == vec2(0.0));

    vec2 side = vec2(-heading.y, heading.x);
    float widest = max(v_extent.z, v_extent.w) + 0.5 * abs(v_extent.z - v_extent.w);
    float reach = widest * (1.0 + abs(p_align)) + fx_pixel;
    float bend = dot(heading, next) > 0.0 ? abs(dot(side, next)) : 1.0;
    vec2 corner = fx_corner.x < 0.0 ? v_ends.xy - heading * (v_capped * reach + 0.1)
                                    : v_ends.zw + heading * (bend * reach + 0.1);
    // Of the pieces with no length, only the head shows, as a dot.
    gl_Position = fx_clip(is_still && piece > 0 ? v_ends.xy : corner + side * reach * fx_corner.y);
}
