// The drops, as a step sees them.
#include "common/exact.glsl"
#include "planes.glsl"

const float TOP_SPEED = 20000.0;

#define LOAD(drop, plane) imageLoad(in_drops, drop_texel(drop, plane))
#define STORE(drop, plane, value) imageStore(io_drops, drop_texel(drop, plane), value)
// The count is not known when a pass is dispatched, so each invocation takes several.
#define EACH_DROP(drop, lane) \
    for (int drop = (lane).x, end = min(int(in_tallies[0]), capacity()); drop < end; drop += int(d_lanes))

vec4 motion_of(vec2 position, vec2 velocity) {
    return flushed(vec4(position, min(max(velocity, -TOP_SPEED), TOP_SPEED)));
}

// For a frame between two steps, emitters and colliders are read this long after the step's start.
float lag() {
    precise float whole = 0.9999 * d_interval;
    return fx_delta < whole ? fx_delta : 0.0;
}

// Liquid outside the margin is lost, unless gravity will bring it back.
bool is_left(vec4 motion, vec4 traits) {
    precise vec2 at = motion.xy + d_margin;
    return traits.y > 0.0 && traits.x < traits.y && at.x >= 0.0 && at.x <= d_span.x &&
           (at.y >= 0.0 || p_gravity > 0.0) && (at.y <= d_span.y || p_gravity < 0.0) && abs(at.y) < 1e7;
}
