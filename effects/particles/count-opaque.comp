// Counts the opaque cells of emit_from along one row.
#include "common/shapes.glsl"

void effect(ivec3 row) {
    uint count = 0u;
    for (int x = 0; x < int(d_grid.x); x++) {
        precise vec2 middle = (vec2(x, row.x) + 0.5) * d_grain;
        count += uint(all(lessThan(middle, fx_size)) && is_opaque(p_emit_from, middle));
        imageStore(io_opaque, ivec3(x, row.x, 0), uvec4(count));
    }
}
