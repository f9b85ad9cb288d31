// Where each straight piece lies. The main bolt has 2^levels of them, and so has each fork: half
// for its branch, and a quarter for each twig.
#include "common/math.glsl"
#include "common/random.glsl"

flat out vec4 v_line;   // the start, then the heading
flat out vec4 v_extent; // the length, the radius at each end, and the share of the glow

struct Limb {
    vec2 root, heading; // not used by the main bolt, which has its way
    float span;
    float start;  // how far the strike has come when it gets here, as a share of the way
    float weight; // its thickness, as a share of the main bolt's
    int levels;
    uint dice;
    bool is_main;
};

vec2 heading_of(Limb limb, float share) {
    if (!limb.is_main) return limb.heading;
    return p_path_set ? p_path_heading(share) : (p_to - p_from) / max(d_span, 1e-6);
}

// Each level pushes aside the middles of the last one's pieces, so the ends never move.
vec2 point_of(Limb limb, float share) {
    vec2 stray = vec2(0.0);
    float cells = 1.0;
    for (int level = 0; level < limb.levels; level++, cells *= 2.0) {
        float at = share * cells, cell = floor(at);
        vec4 random = 2.0 * random4(scramble(limb.dice + uint(cells + cell) * 0x9E3779B1u)) - 1.0;
        vec2 push = mix(random.xy, random.zw, p_drift * d_age);
        float size = min(0.56 * p_roughness * limb.span * pow(cells, -0.92), 0.75 * p_jitter);
        stray += size * (1.0 - abs(2.0 * (at - cell) - 1.0)) * push;
    }
    stray.x *= 0.5;
    stray *= p_jitter * inversesqrt(p_jitter * p_jitter + dot(stray, stray) + 1e-12);
    vec2 heading = heading_of(limb, share), way = limb.root + heading * limb.span * share;
    if (limb.is_main) way = p_path_set ? p_path(share) : mix(p_from, p_to, share);
    return way + stray.x * heading + stray.y * vec2(-heading.y, heading.x);
}

float weight_of(Limb limb, float share) {
    if (!limb.is_main) return limb.weight * (1.0 - 0.85 * share);
    float at = 9.0 * share, cell = floor(at);
    float swell = mix(random1(scramble(limb.dice - uint(cell))), random1(scramble(limb.dice - uint(cell) - 1u)), at - cell);
    return limb.weight * p_taper(share) * (1.0 - 0.8 * p_roughness * swell);
}

// One of `count` limbs, which spread along their parent and turn to either side by turns.
Limb fork_of(Limb parent, int index, int count) {
    uint dice = scramble(parent.dice ^ (uint(index + 1) * 0x85EBCA77u));
    vec4 random = random4(dice);
    float pieces = exp2(float(parent.levels));
    float share = round((0.08 + 0.68 * (float(index) + random.x) / float(count)) * pieces) / pieces;
    float side = ((uint(index) + parent.dice) & 1u) == 0u ? 1.0 : -1.0;
    float longest = parent.span * (parent.is_main ? p_fork_length : 0.55);
    return Limb(point_of(parent, share),
                turned(heading_of(parent, share), side * radians(p_fork_angle) * (0.6 + 0.8 * random.y)),
                longest * (0.4 + 0.6 * random.z), parent.start + share * parent.span / max(d_span, 1e-6),
                weight_of(parent, share) * (0.5 + 0.25 * random.w), parent.levels - 1, dice, false);
}

// Places a corner of this piece's quad, which reaches `margin` pixels and `radii` radii round it.
void place_piece(float margin, float radii) {
    int levels = int(d_levels), pieces = 1 << levels, group = fx_instance >> levels;
    float period = round(abs(d_strikes_period));
    int strike = int(period > 0.0 ? mod(d_strike + 0.5, period) : d_strike);
    Limb limb = Limb(vec2(0.0), vec2(0.0), d_span, 0.0, 1.0 - p_flicker * d_age, levels, hash(strike), true);
    int piece = fx_instance & (pieces - 1);
    if (group > 0) limb = fork_of(limb, group - 1, max(p_forks, 1));
    if (group > 0 && 2 * piece >= pieces) limb = fork_of(limb, (piece >> (levels - 2)) & 1, 2);

    vec2 shares = (float(piece & ((1 << limb.levels) - 1)) + vec2(0.0, 1.0)) / exp2(float(limb.levels));
    // Forks outrun the main bolt, so that all are whole when it arrives.
    float grown = (p_grow - limb.start) / max(limb.is_main ? 1.0 : min(limb.span / max(d_span, 1e-6), 1.0 - limb.start), 1e-6);
    float shown = p_grow >= 1.0 ? 1.0 : clamp((grown - shares.x) / (shares.y - shares.x), 0.0, 1.0);
    vec2 from = point_of(limb, shares.x), run = (point_of(limb, shares.y) - from) * shown;
    vec2 weights = vec2(weight_of(limb, shares.x), weight_of(limb, shares.y));
    float span = length(run);
    vec2 heading = span > 1e-6 ? run / span : vec2(1.0, 0.0), radius = 0.5 * p_thickness * weights;
    v_line = vec4(from, heading);
    v_extent = vec4(span, radius, weights.x * min(0.25 * p_thickness, 1.0));

    vec2 reach = vec2(0.5 * span, 0.0) + margin + radii * max(radius.x, radius.y);
    vec2 corner = shown > 0.0 ? fx_corner * reach : vec2(0.0);
    gl_Position = fx_clip(from + 0.5 * run + corner.x * heading + corner.y * vec2(-heading.y, heading.x));
}
