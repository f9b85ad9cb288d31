// Tops up the gas within one emitter, over the box that holds it.
#include "emitter.glsl"

float cover_of(ivec3 fine, out float gain, out vec3 point) {
    precise vec3 centre = (vec3(fine) + 0.5) * d_fine;
    precise float size = 1.5 * d_cell * d_fine;
    point = to_pixels(centre);
    vec2 here = emitted(point, size);
    gain = here.y;
    return p_colliders_count > 0 && imageLoad(in_solid, ivec3(centre)).w > 1.5 ? 0.0 : here.x;
}

void gas(ivec3 offset) {
    ivec3 fine = ivec3(r_low) * p_detail + offset;
    float gain;
    vec3 point;
    precise float cover = cover_of(fine, gain, point);
    precise vec4 wanted = vec4(r_fuel * gain, r_heat, r_smoke * gain, 0.0) * cover;
    imageStore(io_now, fine, max(imageLoad(in_now, fine), exact_halves(min(wanted, MOST_GAS), LEAST_GAS)));
}

void dye(ivec3 offset) {
    ivec3 fine = ivec3(r_low) * p_detail + offset;
    float gain;
    vec3 point;
    float cover = cover_of(fine, gain, point);
    vec3 color = fx_linear_light(r_color.rgb);
    if (r_image_set && r_takes_color > 0.0) color = fx_linear_light(fx_straight(texel_at(r_image, point.xy)).rgb);
    imageStore(io_now, fine, mix(imageLoad(in_now, fine), vec4(color, 1.0), cover));
}
