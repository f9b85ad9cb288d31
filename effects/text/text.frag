const bool IS_MAP = p_as_map == p_as_map_yes || (p_as_map == p_as_map_auto && FX_MAP);

vec4 effect(vec2 position) {
    fx_letter letter = p_text(position);
    // An outline fades in over its first half pixel, where distance and cover may disagree.
    float border = max(fx_cover(letter.distance - p_outline) - letter.cover, 0.0) *
                   (FX_PIXEL_ART ? sign(p_outline) : min(2.0 * p_outline / fx_pixel, 1.0));
    if (IS_MAP) {
        vec3 grey = fx_from_srgb(vec3(mix(1.0, 1.0 / 255.0, letter.order)));
        return vec4(grey, 1.0) * (letter.cover + border);
    }
    float along = p_color_along == p_color_along_height  ? letter.height
                  : p_color_along == p_color_along_order ? letter.order
                                                         : (position.x - p_text_box.x) / max(p_text_box.z, 1e-6);
    vec4 tint = p_text_tint(position);
    vec4 paint = p_texture_set ? texture(p_texture, position / fx_size) : vec4(1.0);
    return p_color(along) * paint * tint * letter.cover + p_outline_color(along) * tint.a * border;
}
