// What a pass over meshes may use besides the prelude. docs/writing-effects.md describes it.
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

// FX_ALPHA_MODE is 0 for opaque, 1 for cut out and 2 for see-through.
vec4 fx_surface_color(vec2 fx_at, vec4 fx_vertex_color) {
    vec4 fx_c = fx_material_color * fx_vertex_color;
#if FX_COLOR_MAP
    vec4 fx_texel = texture(fx_color_map, fx_at);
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
    return fx_material_emission * texture(fx_emission_map, fx_at).rgb;
#else
    return fx_material_emission;
#endif
}

// The map's axes come from how the texture lies on the surface, so a mesh needs no tangents.
vec3 fx_surface_normal(vec2 fx_at, vec3 fx_point, vec3 fx_normal) {
#if FX_NORMAL_MAP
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
