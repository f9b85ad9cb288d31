// Fills the slots of those that the emitter gave birth to during this step.
#include "common/shapes.glsl"
#include "newborn.glsl"

// The first of `count` running sums that passes `wanted`.
#define FIRST_PAST(found, image, cell, count, wanted) \
    for (int end = (count) - 1; found < end;) { \
        int i = (found + end) >> 1; \
        if (imageLoad(image, cell).x > (wanted)) end = i; \
        else found = i + 1; \
    }

uint share_of(uint count, float share) {
    precise float part = float(count) * share;
    return min(uint(part), count - 1u);
}

// The middle of an opaque cell of emit_from, each as likely as the next; false if there is none.
bool pick_opaque(vec2 random, out vec2 place) {
    ivec2 size = imageSize(in_opaque).xy, found = ivec2(0);
    uint total = imageLoad(in_above, ivec3(0, size.y - 1, 0)).x;
    FIRST_PAST(found.y, in_above, ivec3(0, i, 0), size.y, share_of(total, random.y))
    uint in_row = imageLoad(in_opaque, ivec3(size.x - 1, found.y, 0)).x;
    FIRST_PAST(found.x, in_opaque, ivec3(i, found.y, 0), size.x, share_of(in_row, random.x))
    precise vec2 middle = (vec2(found) + 0.5) * d_grain;
    place = middle;
    return total > 0u;
}

vec4 effect(ivec3 cell) {
    int rank = occupant_of(cell).x, i = d_births_count - 1 - rank;
    if (rank < 0) return vec4(0.0);
    if (rank >= d_births_new) return stride_of(fx_delta);

    int id = d_births_id(i);
    vec3 even = even_random(id);
    vec4 launch = d_launch(i), form = d_form(i);
    precise vec2 offset = birthplace(even.xy) * form.xy;
    if (p_emit_from_set) {
        vec2 place;
        if (!pick_opaque(even.xy, place)) {
            store(cell, VITALS, vec4(0.0));
            return vec4(0.0);
        }
        store(cell, DYE, vec4(fx_straight(texel_at(p_emit_from, place)).rgb, 1.0));
        offset = place - launch.xy;
        even.x = even.z;
    }
    give_birth(cell, launched(id, even, offset, launch, form, d_extra_speed(i)), form.w, own_tint(id));
    return stride_of(d_births_age(i));
}
