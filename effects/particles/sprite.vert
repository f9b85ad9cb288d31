#include "common/emitter.glsl"

out vec2 v_corner;
flat out vec4 v_color; // only the tint and opacity, if the colour varies across the sprite
flat out vec4 v_state; // life, additive, erosion, thickness
flat out vec4 v_frame; // the axis; a pixel along and across it, in half sizes
flat out vec2 v_source; // a flipbook's cell, or the place in the clouds
flat out float v_shading;

vec2 cell_of(float life, float random) {
    float count = min(float(p_count), float(p_columns) * float(p_rows));
    float cell = floor(count * (p_cycles > 0.0 ? fract(min(life, 0.9999) * p_cycles) : random));
    float row = floor((cell + 0.5) / float(p_columns));
    return vec2(cell - row * float(p_columns), row);
}

void main() {
    Particle particle = emitted(fx_instance);
    vec4 random = random4(particle.bits);
    float life = particle.life;
    float angle = radians(p_angle + p_angle_variation * (random.x - 0.5) +
                          p_spin * (1.0 - p_spin_variation * random.y) * particle.age);
    vec2 size = particle.size * vec2(p_aspect, 1.0);
    if (p_image_set) size.y *= p_image_size.y * float(p_columns) / (p_image_size.x * float(p_rows));
    Quad quad = quad_of(particle, vec2(cos(angle), sin(angle)), size);
    float alpha = particle.alpha * keep_visible(quad);
    vec2 pixel = fx_pixel / max(quad.half_size, 1e-6);
    // Half a pixel wider, for the outer half of an antialiased edge.
    v_corner = fx_corner * (FX_PIXEL_ART ? vec2(1.0) : 1.0 + 0.5 * pixel);
    // No smoke is left beyond this, so those pixels need no shading.
    if (p_sprite == p_sprite_smoke && !p_image_set) v_corner *= sqrt(1.0 - p_erosion(life));
    gl_Position = fx_clip(corner_of(quad, alpha > 0.0 ? v_corner : vec2(0.0)));

    v_color = p_tint(random.z) * alpha;
    if (p_cooling == 0.0) v_color *= p_color(life);
    v_state = vec4(life, p_additive(life), p_erosion(life), p_thickness(life));
    v_shading = p_shading(life);
    v_frame = vec4(quad.axis, pixel);
    v_source = p_image_set ? cell_of(life, random.w)
                           : random2(scramble(particle.bits)) + vec2(0.0, 0.12 * life);
}
