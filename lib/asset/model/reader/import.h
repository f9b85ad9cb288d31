/* The steps from a file to a struct fxb_model: gltf/ for glTF 2, and assimp's scene for all else.
 * They leave the scene for the end of the process to free. */
#ifndef FXB_ASSET_MODEL_IMPORT_H
#define FXB_ASSET_MODEL_IMPORT_H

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
    const struct aiScene *scene;
    struct fxb_model *model;
    struct fxb_map joints;   /* the nodes that are no mesh, by name */
    struct fxb_map textures; /* by their names in the file */
};

/* Needs `load`, `read` and `options`, and sets `model`. No texture is read. */
bool fxb_model_import(struct fxb_model_import *import, const char *path, struct fxb_error *err);

/* Sets `scene` from `source`. */
bool fxb_model_read_scene(struct fxb_model_import *import, struct fxb_error *err);
/* The path of a file that a model names, or NULL. Models keep the paths of the machine that made
 * them, so slashes, letter case and leading folders may all be off. */
const char *fxb_model_find_file(struct fxb_load *load, const char *folder, const char *written);

/* -1 when there is no such node. */
int fxb_model_joint(const struct fxb_model_import *import, const char *name);
void fxb_model_matrix(const struct aiMatrix4x4 *from, mat4 to);

/* gltf/file.c: it does nothing, and says so, if the file is not its own. */
bool fxb_gltf_import(struct fxb_model_import *import, bool *is_gltf, struct fxb_error *err);

/* These serve both readers. The root stands the model upright. */
void fxb_model_add_root(struct fxb_model_import *import, const vec3 up);
struct fxb_model_node *fxb_model_add_node(struct fxb_model_import *import, const char *name,
                                          int parent);
void fxb_model_hold_mesh(struct fxb_model *model, struct fxb_model_node *node,
                         const struct fxb_mesh *mesh, int morph_count);
/* Sets the path of a texture that is a file. */
bool fxb_model_find_texture(struct fxb_model_import *import, const char *name,
                            struct fxb_model_texture *texture, struct fxb_error *err);
uint8_t fxb_model_byte(float share);
/* Makes room for so many bones after bone 0, which takes the vertices that no other moves. */
void fxb_mesh_begin_skin(struct fxb_arena *arena, struct fxb_mesh *mesh, size_t bone_count);
void fxb_influence_add(struct fxb_influence *influence, int bone, float weight);
/* Once its vertices, bones and morph targets are read. */
void fxb_mesh_finish(struct fxb_mesh *mesh);

bool fxb_model_import_material(struct fxb_model_import *import, const struct aiMaterial *from,
                               struct fxb_material *material, struct fxb_error *err);
/* mesh->material must be set. */
void fxb_model_import_mesh(const struct fxb_model_import *import, const struct aiMesh *from,
                           struct fxb_mesh *mesh);
void fxb_model_import_animations(const struct fxb_model_import *import);

#endif
