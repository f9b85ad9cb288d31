// `shown` holds the blocks of the frame before, and then this one's.
#include "blocks.glsl"

const float HYSTERESIS = 0.25; // of the way from one colour to the next

bool has_few_colors() { return p_palette_set || p_levels >= 2; }

vec4 steady(vec2 position) {
    ivec2 at = ivec2(gl_FragCoord.xy);
    vec4 mean = min(block_mean(vec2(at)), 1.0), before = texelFetch(t_shown, at, 0);
    float lean = fx_step == 0 ? 0.0 : HYSTERESIS * (2.0 * before.a - 1.0), bias = p_dither * bayer(at);
    float alpha = is_opaque(presence_of(mean), p_alpha_threshold > 0.0 ? p_alpha_threshold : 0.5, lean);
    vec3 color = color_of(mean), now = quantized(color, bias), way = color_of(before) - now;
    // It stays if a small push towards the colour that it had would give that one.
    vec3 pushed = quantized(color + HYSTERESIS * way, bias);
    if (has_few_colors() && before.a > 0.0 && distance(pushed, now + way) < 0.004) now = pushed;
    return vec4(fx_from_srgb(now), 1.0) * alpha;
}

vec4 shown_at(ivec2 at) {
    ivec2 count = ivec2(mix(ceil(fx_size / p_size), round(fx_size / block_size()), FX_TILE));
    if (any(FX_TILE)) at += ivec2(FX_TILE) * ((at + 2 * count) % count - at);
    bool is_within = all(greaterThanEqual(at, ivec2(0))) && all(lessThan(at, count));
    return is_within ? texelFetch(t_shown, at, 0) : vec4(-1.0);
}

// Dithering is made of lone colours, so then only alpha counts.
bool are_alike(vec4 a, vec4 b) { return a.a == b.a && (a.rgb == b.rgb || p_dither > 0.0 || !has_few_colors()); }

ivec2 neighbour(int i) { return ivec2((i + i / 4) % 3, (i + i / 4) / 3) - 1; }

int count_round(ivec2 at, vec4 color) {
    int count = 0;
    for (int i = 0; i < 8; i++) count += int(are_alike(shown_at(at + neighbour(i)), color));
    return count;
}

// A lone block takes the commonest colour among those of its neighbours that are not lone too.
vec4 merge_lone(vec2 position) {
    ivec2 at = ivec2(gl_FragCoord.xy);
    vec4 best = shown_at(at);
    if (count_round(at, best) > 0) return best;
    for (int i = 0, most = 0; i < 8; i++) {
        vec4 other = shown_at(at + neighbour(i));
        int count = other.a >= 0.0 && count_round(at + neighbour(i), other) > 0 ? count_round(at, other) : 0;
        best = count > most ? other : best;
        most = max(most, count);
    }
    return best;
}
