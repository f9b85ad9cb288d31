#include "view.glsl"

in vec3 v_point;
in vec2 v_uv;
centroid in vec3 v_normal, v_from_focus;
centroid in vec4 v_color;

vec3 surface_normal() {
    // The face's own normal always points at the viewer, whatever the file's winding.
    vec3 face = cross(dFdy(v_point), dFdx(v_point));
    bool is_flat = p_shading == p_shading_flat || dot(v_normal, v_normal) < 1e-12;
    vec3 normal = is_flat ? face * 1e6 : dot(v_normal, face) < 0.0 ? -v_normal : v_normal;
    return fx_surface_normal(v_uv, v_point, normal * inversesqrt(dot(normal, normal) + 1e-30));
}

// Lights add up as squares, which is near enough to linear light.
vec3 lit(vec3 color, vec3 normal) {
    float facing = max(dot(normal, d_light), 0.0), upward = 0.5 + 0.5 * normal.y;
    if (p_steps > 0) {
        facing = min(ceil(facing * float(p_steps) - 0.1) / float(p_steps), 1.0);
        upward = 0.75;
    }
    vec3 around = mix(p_bounce.rgb, p_ambient.rgb, upward);
    color *= sqrt(around * around + p_light_color.rgb * p_light_color.rgb * max(facing, 0.0));
    if (p_specular > 0.0) {
        vec3 halfway = normalize(d_light + vec3(0.0, d_pitch_turn.yx));
        color += p_light_color.rgb * p_specular * pow(max(dot(normal, halfway), 1e-6), p_shininess);
    }
    return color;
}

vec4 effect(vec2 position) {
    vec3 normal = surface_normal(), emission = fx_surface_emission(v_uv);
    vec4 color = fx_surface_color(v_uv, fx_from_mixed(v_color));
    float fog = min(length(v_from_focus) * p_fog_density, 1.0);
    if (FX_PLANE == FX_PLANE_EMISSIVE) {
        color.rgb = (FX_UNLIT ? color.rgb : emission) * (1.0 - fog);
    } else if (FX_PLANE != FX_PLANE_COLOR) {
        color.rgb = fx_plane_surface(to_view(normal), 0.5 - 0.5 * to_view(v_point).z / d_depth_reach);
    } else {
        if (p_shading != p_shading_none && !FX_UNLIT) color.rgb = lit(color.rgb, normal);
        color.rgb = mix(min(fx_add_emission(color.rgb, emission), 1.0), p_sky.rgb, fog);
    }
    return fx_premultiply(vec4(fx_from_srgb(color.rgb), min(color.a, 1.0)));
}
