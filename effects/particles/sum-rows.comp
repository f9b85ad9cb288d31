// Sums the rows' counts of opaque cells, from the top.
void effect(ivec3 cell) {
    uint count = 0u;
    for (int y = 0; y < int(d_grid.y); y++) {
        count += imageLoad(in_opaque, ivec3(int(d_grid.x) - 1, y, 0)).x;
        imageStore(io_above, ivec3(0, y, 0), uvec4(count));
    }
}
