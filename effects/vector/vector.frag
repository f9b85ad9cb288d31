#include "common/math.glsl"

vec4 effect(vec2 position) {
    vec2 cover = FX_PIXEL_ART ? step(0.5, p_path(position)) : p_path(position);
    vec2 direction = turned(vec2(1.0, 0.0), radians(p_gradient_angle));
    float along = 0.5 + dot(position - fx_size / 2.0, direction) / dot(fx_size, abs(direction));
    vec4 stroke = p_stroke_set || !p_fill_set ? p_stroke(along) * cover.y : vec4(0.0);
    vec4 paint = p_texture_set ? texture(p_texture, position / fx_size) : vec4(1.0);
    return p_fill_set ? fx_over(stroke, p_fill(along) * paint * cover.x) : stroke * paint;
}
