// The main() of every fragment shader: it takes a pass's colour all the way to its destination, so
// that a layer's last pass needs no other after it. All names start with fx_, since a user's
// macros are still in force here.
uniform vec4 fx_gain, fx_under, fx_tint[2];
uniform sampler2D fx_mask, fx_backdrop;
layout(location = 0) out vec4 fx_result;

// Light beyond what alpha covers is converted apart, so that it survives over nothing.
#define FX_CONVERT(fx_curve, fx_c) \
    (fx_curve(min(fx_c.rgb, fx_c.a) / max(fx_c.a, 1e-6)) * fx_c.a + fx_curve(fx_c.rgb) \
     - fx_curve(min(fx_c.rgb, fx_c.a)))

// Alpha that shows is at least one step of the destination, since a GPU may round half a step down to 0.
vec4 fx_clear_or_shown(vec4 fx_c) {
    return fx_c.a >= 0.5 / FX_LEVELS ? vec4(fx_c.rgb, max(fx_c.a, 1.0 / FX_LEVELS)) : vec4(0.0);
}

void main() {
    FX_FIRST
    vec2 fx_at = fx_to_local * vec3(gl_FragCoord.xy, 1.0);
    fx_coord = fx_to_coord * vec3(gl_FragCoord.xy, 1.0);
    vec4 fx_c = FX_ENTRY(fx_at);
#ifdef FX_AFTER_ENTRY
    fx_c = FX_AFTER_ENTRY(fx_c);
#endif
#define FX_IS_ALONE !(FX_GAIN || FX_EDGES || FX_MASK || FX_BACKDROP || FX_UNDER || FX_BRIGHT)
#if FX_FROM == FX_STRAIGHT && FX_TO == FX_RAW && FX_IS_ALONE
    fx_result = fx_c;
    return;
#elif FX_FROM == FX_STRAIGHT && FX_TO == FX_STRAIGHT && FX_IS_ALONE
    fx_result = fx_c.a > 0.0 ? fx_clear_or_shown(clamp(fx_c, 0.0, 1.0)) : vec4(0.0);
    return;
#endif
#if FX_FROM != FX_WORKING
    fx_c = clamp(fx_c, vec4(0.0), vec4(vec3(FX_HDR ? 100.0 : 1.0), 1.0));
#endif
#if FX_FROM == FX_STRAIGHT
    fx_c.rgb = fx_from_srgb(fx_c.rgb) * fx_c.a;
#elif FX_FROM == FX_PREMULTIPLIED
    if (FX_LINEAR) fx_c.rgb = FX_CONVERT(fx_from_srgb, fx_c);
#endif

#if FX_BRIGHT
    float fx_peak = max(max(fx_c.r, fx_c.g), fx_c.b);
    fx_c.rgb *= smoothstep(0.5, 1.0, fx_peak / max(fx_c.a, 1e-6));
#endif
#if FX_GAIN
    fx_c *= fx_gain;
#endif
#if FX_EDGES
    vec2 fx_reach = FX_PIXEL_ART ? fx_footprint * 1e-3 : fx_footprint;
    vec2 fx_inside = min(fx_at + 0.5 * fx_reach, fx_rect) - max(fx_at - 0.5 * fx_reach, 0.0);
    fx_inside = max(clamp(fx_inside / fx_reach, 0.0, 1.0), vec2(FX_TILE));
    fx_c *= FX_PIXEL_ART ? step(0.2, fx_inside.x * fx_inside.y) : fx_inside.x * fx_inside.y;
#endif
#if FX_MASK
    vec4 fx_m = textureLod(fx_mask, fx_at / fx_rect, 0.0);
    float fx_shown = FX_MASK % 2 == 1 ? fx_m.a : min(dot(fx_m.rgb, vec3(0.2126, 0.7152, 0.0722)), 1.0);
    fx_c *= FX_MASK > 2 ? 1.0 - fx_shown : fx_shown;
#endif
#if FX_TINT
    fx_c = vec4(fx_c.rgb * fx_tint[0].rgb + fx_c.a * fx_tint[1].rgb, fx_c.a);
#endif
#if FX_BLEND
    fx_c = fx_blended(fx_c, texelFetch(fx_backdrop, ivec2(gl_FragCoord.xy), 0));
#elif FX_BACKDROP
    fx_c = fx_over(fx_c, texelFetch(fx_backdrop, ivec2(gl_FragCoord.xy), 0));
#endif
#if FX_UNDER
    fx_c = fx_over(fx_c, fx_under);
#endif

#if FX_TO == FX_LINEAR_LIGHT
    fx_c = vec4(max(fx_c.rgb, 0.0), clamp(fx_c.a, 0.0, 1.0));
    if (!FX_LINEAR) fx_c.rgb = FX_CONVERT(fx_linear_light, fx_c);
#elif FX_TO == FX_LINEAR_AS_SRGB
    fx_c = clamp(fx_c, 0.0, 1.0);
    fx_c.rgb = fx_srgb_encoded(FX_LINEAR ? fx_c.rgb : FX_CONVERT(fx_linear_light, fx_c));
#elif FX_TO != FX_WORKING
    fx_c = clamp(fx_c, 0.0, 1.0);
    if (FX_LINEAR) fx_c.rgb = FX_CONVERT(fx_to_srgb, fx_c);
#endif
#if FX_TO == FX_STRAIGHT || FX_TO == FX_RAW
    // Light raises alpha, so that it looks the same over black.
    fx_c.a = max(max(fx_c.r, fx_c.g), max(fx_c.b, fx_c.a));
    fx_c = fx_clear_or_shown(vec4(fx_c.rgb / fx_c.a, fx_c.a));
#endif
    fx_result = fx_c;
}
