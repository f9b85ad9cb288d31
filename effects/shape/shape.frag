#include "common/along.glsl"
#include "common/distance.glsl"
#include "common/math.glsl"

// Folded into the half sector between one corner and the next notch, then stretched to the rect.
float star_distance(vec2 point, vec2 half_size, float notch_reach) {
    float half_sector = PI / float(p_sides);
    vec2 unit = point / half_size;
    float angle = atan(unit.x, 1e-9 - unit.y);
    float corner = 2.0 * half_sector * floor(angle / (2.0 * half_sector) + 0.5);
    vec2 folded = abs(turned(unit, -corner));

    vec2 tip = vec2(0.0, 1.0), notch = notch_reach * vec2(sin(half_sector), cos(half_sector));
    vec2 normal = normalize(vec2(tip.y - notch.y, notch.x));
    // A rounded shape is a smaller one, grown by the radius.
    float inset = min(p_radius / min(half_size.x, half_size.y), 0.99 * normal.y);
    float shrink = 1.0 - inset / normal.y;
    tip *= shrink;
    notch *= shrink;
    float outside = segment_distance(folded, tip, notch) * sign(dot(folded - tip, normal)) - inset;

    vec2 outward = turned(vec2(normal.x * (angle < corner ? -1.0 : 1.0), -normal.y), corner);
    return outside / length(outward / half_size);
}

float outline_distance(vec2 point, vec2 half_size) {
    if (p_kind == p_kind_rect) return box_distance(point, half_size, p_radius);
    if (p_kind == p_kind_polygon) return star_distance(point, half_size, cos(PI / float(p_sides)));
    if (p_kind == p_kind_star) return star_distance(point, half_size, p_inner);
    float outside = ellipse_distance(point, half_size);
    return p_kind == p_kind_ring ? max(outside, -outside - p_thickness) : outside;
}

vec4 effect(vec2 position) {
    vec2 point = position - fx_size / 2.0;
    float outside = outline_distance(point, fx_size / 2.0);
    // A shape that is thinner than a pixel covers no more than its own width of one.
    float thinnest = p_kind == p_kind_ring ? p_thickness : min(fx_size.x, fx_size.y);
    float coverage = min(fx_cover(outside), FX_PIXEL_ART ? 1.0 : thinnest / fx_pixel);

    vec4 color = p_color * p_gradient(along_rect(position, p_gradient_angle));
    if (p_texture_set) color *= texture(p_texture, position / fx_size);
    if (p_stroke > 0.0)
        color = mix(fx_over(p_stroke_color, color), color,
                    min(fx_cover(outside + p_stroke) / max(coverage, 1e-6), 1.0));
    if (p_softness > 0.0) coverage *= smoothstep(0.0, p_softness, -outside);
    return color * coverage;
}
