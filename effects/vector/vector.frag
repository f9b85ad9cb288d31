#include "common/along.glsl"

vec4 effect(vec2 position) {
    vec2 cover = FX_PIXEL_ART ? step(0.5, p_path(position)) : p_path(position);
    float along = along_rect(position, p_gradient_angle);
    vec4 stroke = p_stroke_set || !p_fill_set ? p_stroke(along) * cover.y : vec4(0.0);
    vec4 paint = p_texture_set ? texture(p_texture, position / fx_size) : vec4(1.0);
    return p_fill_set ? fx_over(stroke, p_fill(along) * paint * cover.x) : stroke * paint;
}
