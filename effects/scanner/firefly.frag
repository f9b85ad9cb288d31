#include "common/spark.glsl"

in vec2 v_corner;
flat in float v_alpha;

vec4 effect(vec2 position) {
    float light = spark_light(v_corner);
    vec4 color = mix(p_firefly_color, p_firefly_color.aaaa, smoothstep(0.5, 1.0, light * v_alpha));
    return color * v_alpha * (FX_PIXEL_ART ? step(0.2, light) : min(1.5 * light, 1.0));
}
