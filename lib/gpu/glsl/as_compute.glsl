// Follows a whole fragment shader whose main() has been renamed. Whole groups are skipped or run,
// since a derivative needs all four pixels of its quad.
#undef main
layout(local_size_x = 8, local_size_y = 8) in;
layout(derivative_group_quadsNV) in;
layout(rgba32f, binding = 0) uniform highp writeonly image2D fx_pixels;
uniform uvec2 fx_first_group;

void main() {
    if (any(lessThan(gl_WorkGroupID.xy, fx_first_group))) return;
    fx_fragment_main();
    imageStore(fx_pixels, ivec2(gl_GlobalInvocationID.xy), fx_result);
}
