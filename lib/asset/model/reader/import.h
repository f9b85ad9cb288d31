/* From a file to a struct fxb_model: through gltf/ for glTF 2, and assimp/ for all else. */
#ifndef FXB_ASSET_MODEL_READER_IMPORT_H
#define FXB_ASSET_MODEL_READER_IMPORT_H

#include "asset/model/model.h"

#include <assimp/scene.h>
#include <cglm/cglm.h>

#define FXB_MODEL_MISSING_HINT "put it beside the model, or set \"textures\" to false"

struct fxb_model_import {
    struct fxb_load *load;
    /* Reads the model, and each side file. */
    bool (*read)(struct fxb_model_import *import, const char *path, const struct fxb_source **out,
                 struct fxb_error *err);
    const struct fxb_source *source;
    struct fxb_model_options options;
    struct fxb_model *model;

    /* For assimp/. */
    const struct aiScene *scene;
    struct fxb_map joints;   /* the nodes that are no mesh, by name */
    struct fxb_map textures; /* by their names in the file */
};

/* Needs `load`, `read` and `options`, and sets `model`. No texture is read. */
bool fxb_model_import(struct fxb_model_import *import, const char *path, struct fxb_error *err);

/* It does nothing, and says so, if the file is not its own. */
bool fxb_gltf_import(struct fxb_model_import *import, bool *is_gltf, struct fxb_error *err);
bool fxb_assimp_import(struct fxb_model_import *import, struct fxb_error *err);

/* side_files.c: the path of a file that a model names, or NULL. Models keep the paths of the
 * machine that made them, so slashes, letter case and leading folders may all be off. */
const char *fxb_model_find_file(struct fxb_load *load, const char *folder, const char *written);
/* Sets the path of a texture that is a file. */
bool fxb_model_find_texture(struct fxb_model_import *import, const char *name,
                            struct fxb_model_texture *texture, struct fxb_error *err);

/* build.c: the root stands the model upright. */
void fxb_model_add_root(struct fxb_model_import *import, const vec3 up);
struct fxb_model_node *fxb_model_add_node(struct fxb_model_import *import, const char *name,
                                          int parent);
void fxb_model_hold_mesh(struct fxb_model *model, struct fxb_model_node *node,
                         const struct fxb_mesh *mesh, int morph_count);
uint8_t fxb_model_byte(float value);
/* Makes room for so many bones after bone 0, which takes the vertices that no other moves. */
void fxb_mesh_begin_skin(struct fxb_arena *arena, struct fxb_mesh *mesh, size_t bone_count);
void fxb_influence_add(struct fxb_influence *influence, int bone, float weight);
/* Once its vertices, bones and morph targets are read. */
void fxb_mesh_finish(struct fxb_mesh *mesh);

#endif
