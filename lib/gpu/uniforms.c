/* A program's uniforms, and how a draw's inputs reach them. */
#include "gpu/internal.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* About what llvmpipe holds for a texture besides its texels. */
enum { TEXTURE_BYTES = 4096 };
/* Motion blur and replays make new tables many times in a frame. Those past this are not cached. */
enum { MOST_TABLE_BYTES = 32 << 20 };

struct uniform_type {
    GLenum type;
    enum { FLOATS, INTS, UINTS, MATRIX, SAMPLER } kind;
    int size;
};

static const struct uniform_type uniform_types[] = {
    {GL_FLOAT, FLOATS, 1},
    {GL_FLOAT_VEC2, FLOATS, 2},
    {GL_FLOAT_VEC3, FLOATS, 3},
    {GL_FLOAT_VEC4, FLOATS, 4},
    {GL_BOOL, FLOATS, 1},
    {GL_BOOL_VEC2, FLOATS, 2},
    {GL_BOOL_VEC3, FLOATS, 3},
    {GL_BOOL_VEC4, FLOATS, 4},
    {GL_INT, INTS, 1},
    {GL_INT_VEC2, INTS, 2},
    {GL_INT_VEC3, INTS, 3},
    {GL_INT_VEC4, INTS, 4},
    {GL_UNSIGNED_INT, UINTS, 1},
    {GL_UNSIGNED_INT_VEC2, UINTS, 2},
    {GL_UNSIGNED_INT_VEC3, UINTS, 3},
    {GL_UNSIGNED_INT_VEC4, UINTS, 4},
    {GL_FLOAT_MAT2, MATRIX, 4},
    {GL_FLOAT_MAT3, MATRIX, 9},
    {GL_FLOAT_MAT4, MATRIX, 16},
    {GL_FLOAT_MAT2x3, MATRIX, 6},
    {GL_FLOAT_MAT3x2, MATRIX, 6},
    {GL_FLOAT_MAT2x4, MATRIX, 8},
    {GL_FLOAT_MAT4x2, MATRIX, 8},
    {GL_FLOAT_MAT3x4, MATRIX, 12},
    {GL_FLOAT_MAT4x3, MATRIX, 12},
    {GL_SAMPLER_2D, SAMPLER, 1},
    {GL_SAMPLER_CUBE, SAMPLER, 1},
    {GL_SAMPLER_3D, SAMPLER, 1},
};

struct fxb_uniform {
    uint64_t name;
    GLint location, length;
    const struct uniform_type *type;
    GLuint unit;
};

static void add_uniform(struct fxb_program *program, const char *name, GLint length,
                        const struct uniform_type *type)
{
    struct fxb_uniform uniform = {fxb_input_name(name), glGetUniformLocation(program->id, name),
                                  length, .type = type};
    if (uniform.location < 0)
        return;
    if (type->kind == SAMPLER) {
        uniform.unit = ++program->unit_count;
        glUniform1i(uniform.location, (GLint)uniform.unit);
    }
    *FXB_PUSH(program->uniforms, program->uniform_count) = uniform;
}

static bool is_param(const struct fxb_effect *effect, const char *uniform)
{
    for (int i = 0; effect && effect->is_imported && i < effect->signature.param_count; i++)
        if (effect->signature.params[i].uniform &&
            strcmp(effect->signature.params[i].uniform, uniform) == 0)
            return true;
    return false;
}

void fxb_program_list_uniforms(struct fxb_program *program, const struct fxb_effect *effect)
{
    GLint count = 0;
    glGetProgramiv(program->id, GL_ACTIVE_UNIFORMS, &count);
    glUseProgram(program->id);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        char name[256] = "", element[sizeof name + 16];
        const struct uniform_type *type = NULL;
        GLenum code = 0;
        GLsizei size = 0;
        GLint length = 0;
        glGetActiveUniform(program->id, i, sizeof name, &size, &length, &code, name);
        for (size_t j = 0; j < FXB_COUNT(uniform_types); j++)
            type = uniform_types[j].type == code ? &uniform_types[j] : type;
        const bool is_array = size > 3 && strcmp(name + size - 3, "[0]") == 0;
        /* An imported shader's array may have a parameter for each element. */
        const bool is_split = is_array && is_param(effect, name);
        if (is_array)
            name[size - 3] = '\0';
        if (type && !is_split)
            add_uniform(program, name, length, type);
        for (int j = 0; type && is_split && j < length; j++) {
            snprintf(element, sizeof element, "%s[%d]", name, j);
            add_uniform(program, element, 1, type);
        }
    }
}

static struct fxb_texture *upload(struct fxb_device *device, const void *texels, int count,
                                  enum fxb_precision precision)
{
    const int width = count < FXB_TABLE_WIDTH ? count : FXB_TABLE_WIDTH;
    struct fxb_texture *texture = fxb_texture_take(device, width, count / width, precision);
    fxb_texture_upload(texture, texels);
    return texture;
}

static struct fxb_texture *keep(uint64_t key, struct fxb_texture *texture)
{
    fxb_cache_keep(
        texture->device,
        (struct fxb_cached){.key = key, .object = texture, .release = fxb_texture_release});
    return texture;
}

struct fxb_texture *fxb_plain_texture(struct fxb_device *device, bool is_white)
{
    const uint32_t texel = is_white ? UINT32_MAX : 0;
    const uint64_t key = fxb_hash(&texel, sizeof texel, FXB_PRECISION_BYTE);
    struct fxb_texture *texture = fxb_cache_find(device, key);
    return texture ? texture : keep(key, upload(device, &texel, 1, FXB_PRECISION_BYTE));
}

static struct fxb_texture *table_texture(struct fxb_device *device, const struct fxb_input *input,
                                         struct fxb_arena *arena)
{
    const size_t bytes = (size_t)input->count * 4 * sizeof *input->table;
    const uint64_t key = fxb_hash(input->table, bytes, FXB_PRECISION_FLOAT);
    struct fxb_texture *texture = fxb_cache_find(device, key);
    if (texture)
        return texture;
    texture = upload(device, input->table, input->count, FXB_PRECISION_FLOAT);
    device->table_bytes += bytes + TEXTURE_BYTES;
    return device->table_bytes <= MOST_TABLE_BYTES ? keep(key, texture)
                                                   : fxb_texture_lend(arena, texture);
}

static void bind_sampler(struct fxb_device *device, const struct fxb_uniform *uniform,
                         const struct fxb_input *input, struct fxb_arena *arena, bool settles)
{
    struct fxb_texture *texture = input ? input->texture : NULL;
    const struct fxb_sampling exact = {.filter = FXB_FILTER_NEAREST};
    const struct fxb_sampling sampling = texture ? input->sampling : exact;
    if (!texture)
        texture = input && input->table ? table_texture(device, input, arena)
                                        : fxb_plain_texture(device, true);
    if (settles)
        fxb_texture_settle(texture);
    fxb_texture_bind(texture, uniform->type->type, sampling, uniform->unit);
}

static void set_matrix(const struct fxb_uniform *uniform, const GLfloat *floats)
{
    const PFNGLUNIFORMMATRIX2FVPROC setters[] = {
        glUniformMatrix2fv,   glUniformMatrix3fv,   glUniformMatrix4fv,
        glUniformMatrix2x3fv, glUniformMatrix3x2fv, glUniformMatrix2x4fv,
        glUniformMatrix4x2fv, glUniformMatrix3x4fv, glUniformMatrix4x3fv};
    const struct uniform_type *first = uniform_types;
    while (first->kind != MATRIX)
        first++;
    setters[uniform->type - first](uniform->location, uniform->length, GL_FALSE, floats);
}

static void set_numbers(const struct fxb_uniform *uniform, const struct fxb_input *input,
                        struct fxb_arena *arena)
{
    const int size = uniform->type->size, count = size * uniform->length;
    const bool is_whole = uniform->type->kind == INTS || uniform->type->kind == UINTS;
    union word {
        GLfloat real;
        GLuint whole; /* two's complement, so it serves for int too */
    } *words = FXB_NEW(arena, union word, count);
    for (int i = 0; input && input->numbers && i < count && i < input->count; i++) {
        if (is_whole)
            words[i].whole = (GLuint)llround(fmin(fmax(input->numbers[i], INT32_MIN), UINT32_MAX));
        else
            words[i].real = (GLfloat)input->numbers[i];
    }
    const PFNGLUNIFORM1FVPROC floats[] = {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
    const PFNGLUNIFORM1IVPROC ints[] = {glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv};
    const PFNGLUNIFORM1UIVPROC uints[] = {glUniform1uiv, glUniform2uiv, glUniform3uiv,
                                          glUniform4uiv};
    if (uniform->type->kind == MATRIX)
        set_matrix(uniform, &words->real);
    else if (uniform->type->kind == FLOATS)
        floats[size - 1](uniform->location, uniform->length, &words->real);
    else if (uniform->type->kind == INTS)
        ints[size - 1](uniform->location, uniform->length, (const GLint *)&words->whole);
    else
        uints[size - 1](uniform->location, uniform->length, &words->whole);
}

void fxb_program_use(struct fxb_device *device, const struct fxb_program *program,
                     const struct fxb_inputs *inputs, bool settles)
{
    glUseProgram(program->id);
    for (int i = 0; i < program->uniform_count; i++) {
        const struct fxb_uniform *uniform = &program->uniforms[i];
        const struct fxb_input *input = fxb_input_find(inputs, uniform->name);
        if (uniform->type->kind == SAMPLER)
            bind_sampler(device, uniform, input, inputs->arena, settles);
        else
            set_numbers(uniform, input, inputs->arena);
    }
}
