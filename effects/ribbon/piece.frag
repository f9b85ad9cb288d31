// A piece paints what lies beside it, and the wedge that a bend opens between it and the next.
// Every point has a nearest place on the spine, so these leave no gap however sharp the bend.
#include "common/band.glsl"
#include "common/light.glsl"
#include "common/noise.glsl"

flat in vec4 v_ends, v_headings, v_extent, v_mitres;
flat in float v_capped;

// From 0 to 1. `across` runs from 0 at the left edge to 1 at the right.
float strands(float share, float across, float radius) {
    float along = d_laid - share, period = round(d_laid_period), lane = across * p_streak_count;
    vec2 noise = vec2(value_noise(vec2(2.0 * along, lane), vec2(2.0 * period, 0.0)),
                      value_noise(vec2(3.0 * along, 2.3 * lane + 50.0), vec2(3.0 * period, 0.0)));
    // Strands too fine for the layer's pixels are left out, whatever the density.
    vec2 shown = smoothstep(0.4, 1.6, 2.0 * radius / (p_streak_count * vec2(1.0, 2.3)));
    return clamp(0.5 + dot(noise - 0.5, shown * vec2(0.9, 0.5)), 0.0, 1.0);
}

vec4 picture(float share, float across, float radius, float span) {
    float along = 1.0 - p_tiling * share + d_shift;
    vec2 texels = vec2(textureSize(p_image, 0)) * fx_pixel;
    texels *= vec2(p_tiling * (v_extent.y - v_extent.x) / max(span, 1e-3), 0.5 / max(radius, 1e-3));
    // The head takes the image's right edge, and the tail stops short of wrapping round.
    vec2 uv = vec2(1.0 - fract(1.0 - along - 1e-5 * (2.0 * share - 1.0)), across);
    return textureLod(p_image, uv, log2(max(max(texels.x, texels.y), 1.0)));
}

// How far along the piece a point is. It is measured between the mitres, so that the image and the
// width run round a gentle bend with no steps.
float between_mitres(vec2 from_head, vec2 from_tail, float span) {
    bool joins_head = v_mitres.xy != vec2(0.0), joins_tail = v_mitres.zw != vec2(0.0);
    float along = dot(from_head, joins_head ? v_mitres.xy : v_headings.xy);
    float past = dot(from_tail, joins_tail ? v_mitres.zw : v_headings.xy);
    return clamp(along / max(along - past, 0.2 * span + 1e-6), joins_head ? -0.5 : 0.0, joins_tail ? 1.5 : 1.0);
}

vec4 paint(vec2 position) {
    vec2 heading = v_headings.xy, next = v_headings.zw, side = vec2(-heading.y, heading.x);
    vec2 from_head = position - v_ends.xy, from_tail = position - v_ends.zw;
    float along = dot(from_head, heading), past = dot(from_tail, heading), span = along - past;
    if ((along < -1e-3 && v_capped == 0.0) || (past > 1e-3 && dot(from_tail, next) > 0.0)) return vec4(0.0);

    float within = between_mitres(from_head, from_tail, span);
    float share = clamp(mix(v_extent.x, v_extent.y, within), 0.0, 1.0);
    float radius = max(mix(v_extent.z, v_extent.w, within), 0.0);
    float right = -dot(from_head, side), beyond = max(max(-along, past), 0.0);
    if (past > 0.0 && next != vec2(0.0)) {
        right = length(from_tail) * (dot(from_tail, side + vec2(-next.y, next.x)) > 0.0 ? -1.0 : 1.0);
        beyond = 0.0;
    }
    float off_middle = right - p_align * radius;
    float cover = soft_band(length(vec2(off_middle, beyond)), radius, p_softness);
    float across = clamp(0.5 + 0.5 * off_middle / max(radius, 1e-6), 0.0, 1.0);

    float cold = min(length(vec2(right, beyond)) / max(radius * (1.0 + abs(p_align)), 1e-6), 1.0);
    if (p_streaks > 0.0 || d_erodes > 0.0) {
        float strand = strands(share, across, radius);
        cold = mix(cold, cold * 2.0 * strand, p_streaks);
        float left = 1.0 - (0.75 * strand + 0.25 * min(cold, 1.0)) - 1.12 * (p_erosion(share) + p_decay);
        float kept = smoothstep(-0.12, 0.0, left) * (1.0 - p_streaks * smoothstep(0.5, 1.5, cold));
        cover *= FX_PIXEL_ART ? step(0.5, kept) : kept;
    }
    vec4 color = p_color(share + p_cooling * cold) * p_across(across) * p_alpha(share) * cover;
    return p_image_set ? color * picture(share, across, radius, span) : color;
}

vec4 effect(vec2 position) { return as_light(position, paint(position)); }
