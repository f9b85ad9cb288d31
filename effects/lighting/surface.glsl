// How the scene takes light.

const bool HAS_NORMALS = p_normal_map_set || p_bump_set;

vec3 normal_at(vec2 position) { return HAS_NORMALS ? (fx_read(t_normals, position).xyz * 255.0 - 128.0) / 127.0 : vec3(0.0, 0.0, 1.0); }

// Colour beyond alpha is light already, which needs no lighting.
vec3 paint_of(vec4 beneath) { return min(beneath.rgb, beneath.a); }

float peak_of(vec3 color) { return max(color.r, max(color.g, color.b)); }

float banded(float share) { return p_steps > 0 ? floor(share * float(p_steps) + 0.5) / float(p_steps) : share; }

// For each channel of a light that comes from `toward`, of which `share` arrives.
vec3 reflected(vec4 beneath, vec3 normal, vec3 toward, float share) {
    float facing = HAS_NORMALS ? max(dot(normal, toward), 0.0) : 1.0;
    vec3 color = paint_of(beneath) * banded(share * facing);
    if (p_specular > 0.0) {
        float mirrored = max(dot(normal, normalize(toward + vec3(0.0, 0.0, 1.0))), 1e-6);
        color += beneath.a * banded(share * p_specular * pow(mirrored, p_shininess) * min(8.0 * facing, 1.0));
    }
    return color;
}
