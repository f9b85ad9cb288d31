// What a pass's own vertex shader may use besides the prelude.
uniform mat3x2 fx_to_clip;

vec4 fx_clip(vec2 fx_at) { return vec4(fx_to_clip * vec3(fx_at, 1.0), 0.0, 1.0); }

// Quads are plain triangles, which llvmpipe draws much faster than instances.
#define fx_instance (gl_VertexID / 6)
#define fx_corner (vec2((ivec2(0x32, 0x2C) >> (gl_VertexID % 6)) & 1) * 2.0 - 1.0)
