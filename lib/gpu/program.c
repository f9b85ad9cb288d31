/* Compiling and linking. */
#include "gpu/internal.h"

#include "shader/glsl.h"

#include <stdlib.h>

/* About what a driver holds for one program. */
enum { SOFTWARE_PROGRAM_BYTES = 1 << 20, GPU_PROGRAM_BYTES = 256 << 10 };

/* A compute shader is a program's only stage. */
struct stages {
    int count;
    GLenum kinds[2];
    struct fxb_buffer sources[2];
};

static void release(void *object)
{
    for (struct fxb_program *program = object, *next; program; program = next) {
        next = program->compute;
        glDeleteProgram(program->id);
        fxb_buffer_free(&program->source);
        free(program->uniforms);
        free(program);
    }
}

static GLuint attach_shader(GLuint program, GLenum stage)
{
    const GLuint shader = glCreateShader(stage);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return shader;
}

static void start_compiling(GLuint shader, const char *source)
{
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
}

static bool compiles(GLuint shader, const char *source)
{
    GLint status = GL_FALSE;
    start_compiling(shader, source);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &status);
    return status == GL_TRUE;
}

/* As long as nothing is asked about the program, a GPU's driver builds it on threads of its own. */
static void start_building(struct fxb_program *program, const char *vertex, const char *fragment)
{
    program->id = glCreateProgram();
    program->is_pending = true;
    start_compiling(attach_shader(program->id, vertex ? GL_FRAGMENT_SHADER : GL_COMPUTE_SHADER),
                    fragment);
    if (vertex)
        start_compiling(attach_shader(program->id, GL_VERTEX_SHADER), vertex);
    glLinkProgram(program->id);
}

static bool is_linked(GLuint id)
{
    GLint status = GL_FALSE;
    glGetProgramiv(id, GL_LINK_STATUS, &status);
    return status == GL_TRUE;
}

static bool links(GLuint id)
{
    glLinkProgram(id);
    return is_linked(id);
}

/* `accepted` gets the source that compiled. */
static bool attach(GLuint program, GLenum stage, const struct fxb_effect *effect,
                   const char *source, struct fxb_buffer *accepted, struct fxb_error *err)
{
    const GLuint shader = attach_shader(program, stage);
    if (compiles(shader, source)) {
        fxb_buffer_text(accepted, source);
        return true;
    }
    char log[16384] = "";
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    *err = (struct fxb_error){0};
    const bool ok = effect->repair &&
                    effect->repair(effect, stage == GL_VERTEX_SHADER, source, accepted, err) &&
                    compiles(shader, accepted->data);
    if (ok || err->code != FXB_OK)
        return ok;
    const struct fxb_error advice = *err;
    fxb_glsl_reject(&effect->files, log, err);
    return fxb_hint(err, "%s", advice.hint);
}

static bool link_program(GLuint id, const struct fxb_effect *effect, struct fxb_error *err)
{
    if (links(id))
        return true;
    char log[16384] = "";
    glGetProgramInfoLog(id, sizeof log, NULL, log);
    return fxb_glsl_reject(&effect->files, log, err);
}

/* Puts a linked program with a guard in place of *id. A shader that uses a name which GLSL ES 3.10
 * reserves goes without. */
static bool link_guarded(struct fxb_device *device, const struct fxb_effect *effect,
                         const struct stages *stages, GLuint *id)
{
    bool is_needed = false;
    for (int i = 0; i < stages->count; i++)
        is_needed |= fxb_guard_is_needed(device, effect, stages->sources[i].data);
    if (!is_needed)
        return false;
    const GLuint guarded = glCreateProgram();
    bool ok = true;
    for (int i = 0; ok && i < stages->count; i++) {
        struct fxb_buffer glsl = {0};
        fxb_guard_wrap(device, effect, stages->sources[i].data, &glsl);
        ok = compiles(attach_shader(guarded, stages->kinds[i]), glsl.data);
        fxb_buffer_free(&glsl);
    }
    ok = ok && links(guarded);
    glDeleteProgram(ok ? *id : guarded);
    *id = ok ? guarded : *id;
    return ok;
}

static void add_compute_form(struct fxb_device *device, struct fxb_program *program,
                             const char *fragment)
{
    struct fxb_buffer source = {0};
    if (!fxb_compute_source(device, fragment, &source))
        return;
    program->compute = fxb_alloc(1, sizeof *program->compute);
    program->compute->source = source;
}

/* Stage by stage, so that a failure can be explained or repaired. */
static bool build_in_steps(struct fxb_device *device, struct fxb_program *program,
                           const struct fxb_effect *effect, const char *vertex,
                           const char *fragment, struct fxb_error *err)
{
    struct stages stages = {
        .count = vertex ? 2 : 1,
        .kinds = {vertex ? GL_FRAGMENT_SHADER : GL_COMPUTE_SHADER, GL_VERTEX_SHADER}};
    release(program->compute);
    program->compute = NULL;
    glDeleteProgram(program->id);
    program->id = glCreateProgram();
    const bool ok =
        attach(program->id, stages.kinds[0], effect, fragment, &stages.sources[0], err) &&
        (!vertex ||
         attach(program->id, stages.kinds[1], effect, vertex, &stages.sources[1], err)) &&
        (link_guarded(device, effect, &stages, &program->id) ||
         link_program(program->id, effect, err));
    if (ok && vertex)
        add_compute_form(device, program, stages.sources[0].data);
    for (int i = 0; i < stages.count; i++)
        fxb_buffer_free(&stages.sources[i]);
    /* A lost context fails every compile, and that is not the shader's fault. */
    if (!ok)
        fxb_device_check(device, err);
    return ok;
}

const struct fxb_program *fxb_program_find(struct fxb_device *device, uint64_t key)
{
    const struct fxb_program *program = fxb_cache_find(device, key);
    return program && (!program->is_pending || device->is_dry) ? program : NULL;
}

bool fxb_program_build(struct fxb_device *device, uint64_t key, const struct fxb_effect *effect,
                       const char *vertex, const char *fragment, const struct fxb_program **out,
                       struct fxb_error *err)
{
    struct fxb_program *program = fxb_cache_find(device, key);
    if (!program) {
        program = fxb_alloc(1, sizeof *program);
        program->is_pending = true;
        fxb_cache_keep(device, (struct fxb_cached){.key = key,
                                                   .object = program,
                                                   .release = release,
                                                   .bytes = device->info.is_software
                                                                ? SOFTWARE_PROGRAM_BYTES
                                                                : GPU_PROGRAM_BYTES,
                                                   .is_lasting = true,
                                                   .outlasts_dry_run = true});
    }
    *out = program;
    if (device->is_dry) {
        start_building(program, vertex, fragment);
        if (vertex)
            add_compute_form(device, program, fragment);
        return true;
    }
    /* Only the steps add a guard. */
    const bool is_built = program->id && is_linked(program->id) &&
                          !fxb_guard_is_needed(device, effect, fragment) &&
                          !(vertex && fxb_guard_is_needed(device, effect, vertex));
    if (!is_built && !build_in_steps(device, program, effect, vertex, fragment, err))
        return false;
    program->is_pending = false;
    fxb_program_list_uniforms(program, effect);
    return true;
}

const struct fxb_program *fxb_program_as_compute(const struct fxb_device *device,
                                                 const struct fxb_program *program,
                                                 const struct fxb_effect *effect)
{
    struct fxb_program *compute = program->compute;
    if (compute && compute->source.size) {
        start_building(compute, NULL, compute->source.data);
        fxb_buffer_free(&compute->source);
    }
    if (!compute || device->is_dry)
        return NULL;
    if (compute->is_pending) {
        compute->is_pending = false;
        /* What only a fragment shader may use fails to compile, and stays one. */
        if (is_linked(compute->id)) {
            fxb_program_list_uniforms(compute, effect);
        } else {
            glDeleteProgram(compute->id);
            compute->id = 0;
        }
    }
    return compute->id ? compute : NULL;
}
