/* A guard around users' shaders, which notices when llvmpipe cuts their loops short. */
#include "gpu/internal.h"

#include "base/builtin.h"
#include "shader/scan.h"

#include <stdio.h>
#include <string.h>

enum { KEY_SIZE = 16 };

struct fxb_guard {
    GLuint buffer;        /* holds the id of an effect that was cut short, or 0 */
    struct fxb_map files; /* of the effects, by their ids */
};

bool fxb_guard_is_needed(const struct fxb_device *device, const struct fxb_effect *effect,
                         const char *source)
{
    if (effect->is_builtin || !fxb_device_describe(device)->is_software || !device->has_es_3_1)
        return false;
    struct fxb_arena *arena = fxb_arena_create();
    struct fxb_token *tokens = fxb_scan(arena, source);
    const bool has_loop = fxb_token_find(tokens, "for") || fxb_token_find(tokens, "while");
    fxb_arena_free(arena);
    return has_loop;
}

static struct fxb_guard *create_guard(struct fxb_arena *arena)
{
    struct fxb_guard *guard = FXB_NEW(arena, struct fxb_guard, 1);
    glGenBuffers(1, &guard->buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, guard->buffer);
    glBufferData(GL_SHADER_STORAGE_BUFFER, sizeof(GLuint), &(GLuint){0}, GL_DYNAMIC_READ);
    return guard;
}

static char *key_of(GLuint id, char key[KEY_SIZE])
{
    snprintf(key, KEY_SIZE, "%uu", id);
    return key;
}

void fxb_guard_wrap(struct fxb_device *device, const struct fxb_effect *effect, const char *source,
                    struct fxb_buffer *glsl)
{
    struct fxb_arena *arena = fxb_device_arena(device);
    if (!device->guard)
        device->guard = create_guard(arena);
    /* From the path, so that the driver's cache of programs serves the next run too. */
    char key[KEY_SIZE];
    key_of((GLuint)fxb_hash_text(effect->path, 0) | 1, key);
    if (!fxb_map_get(&device->guard->files, key))
        fxb_map_put(&device->guard->files, arena, fxb_format(arena, "%s", key),
                    fxb_format(arena, "%s", effect->path));
    fxb_buffer_printf(glsl,
                      "#version 310 es\n#define FX_GUARD_ID %s\n#define main fx_guarded_main%s\n%s",
                      key, strchrnul(source, '\n'),
                      fxb_builtin_find(FXB_BUILTIN "lib/gpu/glsl/loop_guard.glsl")->begin);
}

bool fxb_device_check_loops(struct fxb_device *device, struct fxb_error *err)
{
    if (!device->guard)
        return true;
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glFinish();
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, device->guard->buffer);
    GLuint *mapped = glMapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, sizeof *mapped,
                                      GL_MAP_READ_BIT | GL_MAP_WRITE_BIT);
    if (!mapped)
        return fxb_device_check(device, err);
    const GLuint id = *mapped;
    *mapped = 0;
    glUnmapBuffer(GL_SHADER_STORAGE_BUFFER);
    device->cut_count += id != 0;
    char key[KEY_SIZE];
    return !id ||
           fxb_fail(err, fxb_map_get(&device->guard->files, key_of(id, key)),
                    "its loops pass the software device's limit of 65535 iterations a pixel") ||
           fxb_hint(err, "look for a loop that never ends, take fewer samples, or bake on a GPU");
}

int fxb_device_cut_count(const struct fxb_device *device)
{
    return device->cut_count;
}
