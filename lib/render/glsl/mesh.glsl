// What a pass over meshes may use besides the prelude. docs/writing-effects.md describes it.

// For a vertex's colour, and then for what has been interpolated from it.
vec4 fx_to_mixed(vec4 fx_c) { return vec4(FX_MIXES_LIGHT ? fx_linear_light(fx_c.rgb) : fx_c.rgb, fx_c.a); }
vec4 fx_from_mixed(vec4 fx_c) { return vec4(FX_MIXES_LIGHT ? fx_srgb_encoded(fx_c.rgb) : fx_c.rgb, fx_c.a); }

#if FX_IS_VERTEX

layout(location = 0) in vec3 fx_raw_position;
layout(location = 1) in vec3 fx_raw_normal;
layout(location = 2) in vec2 fx_mesh_uv;
layout(location = 3) in vec4 fx_mesh_color;
uniform mat4 fx_mesh_matrix;
uniform mat3 fx_mesh_normal_matrix;

#define fx_mesh_position (fx_mesh_matrix * vec4(fx_raw_position, 1.0)).xyz
#define fx_mesh_normal (fx_mesh_normal_matrix * fx_raw_normal)

#else

uniform vec4 fx_material_color;
uniform vec3 fx_material_emission;
uniform vec2 fx_alpha_range;
uniform sampler2D fx_color_map, fx_emission_map, fx_normal_map;
uniform mat3x2 fx_color_uv, fx_emission_uv, fx_normal_uv;

// FX_ALPHA_MODE is 0 for opaque, 1 for cut out and 2 for see-through.
vec4 fx_surface_color(vec2 fx_at, vec4 fx_vertex_color) {
    vec4 fx_c = fx_material_color * fx_vertex_color;
#if FX_COLOR_MAP
    vec4 fx_texel = texture(fx_color_map, fx_color_uv * vec3(fx_at, 1.0));
    fx_c *= FX_ALPHA_MODE == 0 ? fx_texel : fx_straight(fx_texel);
#endif
#if FX_ALPHA_MODE != 0
    if (fx_c.a < fx_alpha_range.x || fx_c.a >= fx_alpha_range.y) discard;
#endif
    bool fx_is_solid = FX_ALPHA_MODE != 2 || fx_alpha_range.y > 1.0;
    return vec4(fx_c.rgb, fx_is_solid ? 1.0 : fx_c.a);
}

vec3 fx_surface_emission(vec2 fx_at) {
#if FX_EMISSION_MAP
    return fx_material_emission * texture(fx_emission_map, fx_emission_uv * vec3(fx_at, 1.0)).rgb;
#else
    return fx_material_emission;
#endif
}

vec3 fx_add_emission(vec3 fx_c, vec3 fx_light) {
    return FX_EMITS ? fx_from_mixed(fx_to_mixed(vec4(fx_c, 1.0)) + fx_to_mixed(vec4(fx_light, 0.0))).rgb : fx_c;
}

// Depth peeling. Each of these holds one see-through layer's depth, or 0 where there is none.
#if FX_PEELING
uniform sampler2D fx_peeled0, fx_peeled1, fx_peeled2;
uniform int fx_peel;

float fx_peeled(sampler2D fx_from) {
    float fx_depth = texelFetch(fx_from, min(ivec2(gl_FragCoord.xy), textureSize(fx_from, 0) - 1), 0).r;
    return fx_depth > 0.0 ? fx_depth : 9.0;
}

// A sample beside its pixel's middle may be of a surface that was not peeled there, so a layer takes all between two depths.
float fx_peel_start(float fx_nearer, float fx_own) { return fx_own > 1.0 ? fx_own : mix(fx_nearer, fx_own, 0.75); }

vec4 fx_peeled_color(vec4 fx_c) {
    float fx_own = fx_peeled(fx_peeled1), fx_depth = gl_FragCoord.z;
    if (FX_PEELING == 1) {
        if (fx_peel > 0 && fx_depth <= fx_own + 2e-7) discard;
        return vec4(fx_depth, 0.0, 0.0, 1.0);
    }
    float fx_start = fx_peel == 0 ? 0.0 : fx_peel_start(fx_peeled(fx_peeled0), fx_own);
    if (fx_depth < fx_start || fx_depth >= fx_peel_start(fx_own, fx_peeled(fx_peeled2))) discard;
    return fx_c;
}
#define FX_AFTER_ENTRY fx_peeled_color
#endif

// The map's axes come from how the texture lies on the surface, so a mesh needs no tangents.
vec3 fx_surface_normal(vec2 fx_at, vec3 fx_point, vec3 fx_normal) {
#if FX_NORMAL_MAP
    fx_at = fx_normal_uv * vec3(fx_at, 1.0);
    vec2 fx_dx = dFdx(fx_at), fx_dy = dFdy(fx_at);
    float fx_side = sign(fx_dx.x * fx_dy.y - fx_dy.x * fx_dx.y);
    vec3 fx_right = (dFdx(fx_point) * fx_dy.y - dFdy(fx_point) * fx_dx.y) * fx_side;
    vec3 fx_up = (dFdx(fx_point) * fx_dy.x - dFdy(fx_point) * fx_dx.x) * fx_side;
    fx_right -= fx_normal * dot(fx_normal, fx_right);
    fx_up -= fx_normal * dot(fx_normal, fx_up);
    vec3 fx_bent = texture(fx_normal_map, fx_at).rgb * 2.0 - 1.0;
    return normalize(fx_right * inversesqrt(dot(fx_right, fx_right) + 1e-30) * fx_bent.x
                     + fx_up * inversesqrt(dot(fx_up, fx_up) + 1e-30) * fx_bent.y
                     + fx_normal * max(fx_bent.z, 1e-3));
#else
    return fx_normal;
#endif
}

#endif
