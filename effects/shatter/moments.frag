// The middle of what each shard has of the picture, and how that is spread about it.
#include "tables.glsl"

vec4 effect(vec2 position) {
    int shard = int(gl_FragCoord.x) + 128 * int(gl_FragCoord.y), count = 0;
    while (count < MOST_CORNERS && corner_of(shard, count).x < NO_CORNER) count++;
    vec2 site = site_of(shard), from = corner_of(shard, max(count - 1, 0)).xy - site;
    vec3 sum = vec3(0.0), squares = vec3(0.0);
    for (int i = 0; i < count; i++) {
        vec2 to = corner_of(shard, i).xy - site;
        float area = abs(from.x * to.y - from.y * to.x);
        for (int j = 0; j < 12; j++) {
            float reach = (float(j / 3) + 0.5) / 4.0;
            vec2 away = reach * mix(from, to, (float(j % 3) + 0.5) / 3.0), at = p_position + site + away;
            bool is_in_rect = at == clamp(at, vec2(0.0), fx_size);
            float cover = is_in_rect ? textureLod(fx_beneath, fx_uv(at), 0.0).a : 0.0;
            // A shard that is clear, or only light, weighs as its whole outline.
            float weight = area * reach * (cover + 0.001);
            sum += weight * vec3(away, 1.0);
            squares += weight * away.xyx * away.xyy;
        }
        from = to;
    }
    vec2 middle = sum.xy / max(sum.z, 1e-9);
    out_spreads = vec4(squares / max(sum.z, 1e-9) - middle.xyx * middle.xyy, 0.0);
    return vec4(site + middle, count, 0.0);
}
