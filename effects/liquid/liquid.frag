#include "common/math.glsl"
#include "common/random.glsl"

const bool IS_SIDEWAYS = p_direction == p_direction_right || p_direction == p_direction_left;
const bool WRAPS = IS_SIDEWAYS ? FX_TILE.y : FX_TILE.x;

// Under `tile`, the rect holds whole waves.
vec3 fitted(vec3 radians_across) { return WRAPS ? TAU * max(round(radians_across / TAU), 1.0) : radians_across; }

// Turns a point of the rect, from 0 to 1, so that the liquid lies at the bottom.
vec2 upright(vec2 uv) {
    if (p_direction == p_direction_right) return vec2(uv.y, 1.0 - uv.x);
    if (p_direction == p_direction_down) return vec2(uv.x, 1.0 - uv.y);
    return p_direction == p_direction_left ? uv.yx : uv;
}

// How far the surface stands above its mean at u, and its slope.
vec2 waves(float u) {
    vec3 scale = fitted(vec3(1.0, 0.5, 2.0) * p_frequency);
    vec3 weight = p_waves == p_waves_1 ? vec3(1.0, 0.0, 0.0) : vec3(1.0, 0.5, 0.5);
    vec3 angle = scale * u + d_phase;
    vec2 wave = d_swell * vec2(dot(weight, sin(angle)), dot(weight * scale, cos(angle)));
    if (p_slosh > 0.0) {
        // Cosines of whole half turns leave the mean level where it is.
        float room = 0.6 * min(p_fill, 1.0 - p_fill);
        vec2 modes = clamp(texelFetch(t_rocking, ivec2(0), 0).xy, -room, room), turns = vec2(PI, TAU) * (WRAPS ? 2.0 : 1.0);
        wave += vec2(dot(modes, cos(turns * u)), -dot(modes * turns, sin(turns * u)));
    }
    return wave;
}

// One bubble at most in each cell of a grid, whose columns rise at their own speeds.
float bubble(vec2 point, float width) {
    float side = 4.0 * p_bubble_size;
    if (WRAPS) side = width / max(floor(width / side), 1.0);
    float column = floor(point.x / side);
    vec2 lane = random2(hash(int(column)));
    float laps = lane.x < 0.6 ? 1.0 : 2.0, along = point.y / side + laps * d_rise + lane.y;
    float row = floor(along), rows = laps * abs(d_rise_period);
    vec4 dice = random4(hash(ivec2(column, FX_LOOP ? mod(row + 0.5, max(rows, 1.0)) : row)));
    float radius = p_bubble_size * (0.35 + 0.65 * dice.x * dice.x);
    float sway = sin(TAU * dice.y + 0.6 * point.y / side);
    vec2 away = (vec2(fract(point.x / side), along - row) - 0.5 - 0.2 * vec2(sway, 2.0 * dice.z - 1.0)) * side;
    float reach = length(away) / radius;
    float glint = 1.0 - smoothstep(0.1, 0.5, length(away / radius + 0.35));
    return dice.w < p_bubbles ? fx_cover(length(away) - radius) * min(0.2 + 0.7 * reach * reach + glint, 1.0) : 0.0;
}

vec4 within(vec4 color, vec4 paint) { return color * (1.0 - paint.a) + paint * color.a; }

vec4 effect(vec2 position) {
    vec2 size = IS_SIDEWAYS ? fx_size.yx : fx_size, uv = upright(position / fx_size);
    vec2 wave = waves(uv.x);
    float under = (uv.y - (1.0 - p_fill - wave.x)) * size.y;
    float away = under / length(vec2(1.0, wave.y * size.y / size.x));
    vec4 color = p_color;
    if (p_texture_set) {
        vec2 sinking = upright(vec2(0.0)).y < upright(vec2(1.0)).y ? vec2(1.0) : vec2(-1.0);
        color *= texture(p_texture, position / fx_size + wave.x * sinking * vec2(IS_SIDEWAYS, !IS_SIDEWAYS));
    }
    if (p_depth > 0.0) {
        float shallow = max(1.0 - under / p_depth, 0.0);
        color = within(color, p_depth_color * max(1.0 - shallow * shallow, 0.0));
    }
    if (p_bubbles > 0.0)
        color = within(color, p_bubble_color * bubble(uv * size, size.x) * smoothstep(0.0, 2.0 * p_bubble_size, away));
    if (p_foam > 0.0) {
        float froth = p_foam * (0.8 + 0.2 * sin(fitted(vec3(3.0 * p_frequency)).x * uv.x - 2.0 * d_phase));
        float haze = max(1.0 - away / (4.0 * p_foam), 0.0);
        color = fx_over(p_foam_color * max(fx_cover(away - froth), 0.45 * haze * haze), color);
    }
    // Empty or full, the surface lies on the rect's border, which the layer fades by itself.
    return color * (p_fill > 0.0 && p_fill < 1.0 ? fx_cover(-away) : p_fill);
}
