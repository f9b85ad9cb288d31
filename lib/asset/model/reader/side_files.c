/* Finding the files that a model names. */
#include "asset/model/reader/import.h"
#include "base/any_case.h"
#include "base/path.h"

#include <string.h>

static const char *find_any_tail(struct fxb_load *load, const char *folder, const char *name)
{
    struct fxb_arena *arena = load->arena;
    const char *path = NULL;
    for (const char *tail = name; *tail && !path; tail += strspn(tail, "/")) {
        if (strncmp(tail, "./", 2) != 0)
            path = fxb_find_any_case(load, folder, tail);
        /* A project often keeps its textures in a folder beside that of its models. */
        if (!path && tail != name && strchr(tail, '/'))
            path = fxb_find_any_case(load, folder, fxb_format(arena, "../%s", tail));
        tail += strcspn(tail, "/");
    }
    return path ? path
                : fxb_find_any_case(load, folder,
                                    fxb_format(arena, "textures/%s", fxb_path_name(name)));
}

const char *fxb_model_find_file(struct fxb_load *load, const char *folder, const char *written)
{
    char *name = fxb_forward_slashes(load->arena, written);
    /* assimp keeps the spaces that end a line of an OBJ file. */
    for (char *end = strchr(name, '\0'); end > name && strchr(" \t", end[-1]);)
        *--end = '\0';
    const char *path = find_any_tail(load, folder, name);
    return path || !strchr(name, '%')
               ? path
               : find_any_tail(load, folder, fxb_percent_decoded(load->arena, name));
}

bool fxb_model_find_texture(struct fxb_model_import *import, const char *name,
                            struct fxb_model_texture *texture, struct fxb_error *err)
{
    texture->name = fxb_model_find_file(import->load, import->source->folder, name);
    return texture->name ||
           fxb_reject(err, import->source->path, "the texture \"%s\" is missing", name) ||
           fxb_hint(err, FXB_MODEL_MISSING_HINT);
}
