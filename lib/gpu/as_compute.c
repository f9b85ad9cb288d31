/* A data-centre GPU runs fragment shaders on a few of its cores, and compute shaders on all. So a
 * heavy pass is computed into floats, which a trivial draw then blends and rounds as usual. The
 * choice rests on the shader and the size, and never on a timing, so that bytes repeat. */
#include "gpu/internal.h"

#include "base/builtin.h"
#include "base/integer.h"
#include "shader/scan.h"

#include <string.h>

enum {
    GROUP_SIDE = 8,         /* as in as_compute.glsl */
    LEAST_PIXELS = 1 << 17, /* fewer do not repay a second compile */
    MOST_PIXELS = 1 << 25,  /* of the floats, at 16 bytes each */
};

static const char output[] = "layout(location = 0) out ";

bool fxb_compute_source(const struct fxb_device *device, const char *fragment,
                        struct fxb_buffer *glsl)
{
    const char *rest = strchr(fragment, '\n'), *declaration = strstr(fragment, output);
    if (!device->computes_derivatives || !rest || !declaration)
        return false;
    struct fxb_arena *arena = fxb_arena_create();
    struct fxb_token *tokens = fxb_scan(arena, fragment);
    const bool suits = (fxb_token_find(tokens, "for") || fxb_token_find(tokens, "while")) &&
                       !fxb_token_find(tokens, "discard");
    fxb_arena_free(arena);
    if (suits)
        fxb_buffer_printf(
            glsl,
            "#version 320 es\n#extension GL_NV_compute_shader_derivatives : require\n"
            "#define main fx_fragment_main\n"
            "#define gl_FragCoord vec4(vec2(gl_GlobalInvocationID.xy) + 0.5, 0.5, 1.0)%.*s%s\n%s",
            (int)(declaration - rest), rest, declaration + strlen(output),
            fxb_builtin_find(FXB_BUILTIN "lib/gpu/glsl/as_compute.glsl")->begin);
    return suits;
}

static const struct fxb_program *copy_program(struct fxb_device *device,
                                              const struct fxb_effect *effect)
{
    static const char
        vertex[] = "#version 300 es\n"
                   "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? "
                   "3 : -1, 0, 1); }\n",
        fragment[] =
            "#version 300 es\nuniform highp sampler2D fx_pixels;\nout highp vec4 fx_result;\n"
            "void main() { fx_result = texelFetch(fx_pixels, ivec2(gl_FragCoord.xy), 0); }\n";
    const uint64_t key = fxb_hash_text(fragment, 0);
    const struct fxb_program *program = fxb_program_find(device, key);
    struct fxb_error left_to_the_fragment_shader;
    return program || fxb_program_build(device, key, effect, vertex, fragment, &program,
                                        &left_to_the_fragment_shader)
               ? program
               : NULL;
}

struct fxb_texture *fxb_compute_draw(struct fxb_device *device, struct fxb_draw_call *call)
{
    const int *box = call->scissor;
    if (!call->fills_scissor || call->to.textures[1] || box[2] * box[3] < LEAST_PIXELS ||
        call->to.width * call->to.height > MOST_PIXELS)
        return NULL;
    const struct fxb_program *compute = fxb_program_as_compute(device, call->program, call->effect),
                             *copy = compute ? copy_program(device, call->effect) : NULL;
    if (!copy)
        return NULL;
    struct fxb_texture *pixels =
        fxb_texture_take_kind(device, FXB_TEXTURE_STORAGE,
                              (int[]){call->to.width, call->to.height, 1}, FXB_PRECISION_FLOAT);
    struct fxb_inputs *inputs = FXB_NEW(call->inputs->arena, struct fxb_inputs, 1);
    *inputs = (struct fxb_inputs){call->inputs->arena, .outer = call->inputs};
    const int first[] = {box[0] / GROUP_SIDE, box[1] / GROUP_SIDE};
    fxb_input_numbers(inputs, "fx_first_group", (double[]){first[0], first[1]}, 2);
    fxb_input_texture(inputs, "fx_pixels", pixels,
                      (struct fxb_sampling){.filter = FXB_FILTER_NEAREST});
    call->program = compute;
    call->inputs = inputs;
    glBindImageTexture(0, pixels->id, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA32F);
    fxb_device_dispatch(device, call,
                        (int[]){fxb_divide_up(box[0] + box[2], GROUP_SIDE),
                                fxb_divide_up(box[1] + box[3], GROUP_SIDE), 1});
    call->program = copy;
    call->storage_count = 0;
    return pixels;
}
