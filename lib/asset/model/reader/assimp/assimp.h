/* Every format but glTF 2. The scene is left for the end of the process to free. */
#ifndef FXB_ASSET_MODEL_READER_ASSIMP_ASSIMP_H
#define FXB_ASSET_MODEL_READER_ASSIMP_ASSIMP_H

#include "asset/model/reader/import.h"

/* file.c: sets `scene` from `source`. */
bool fxb_assimp_read_file(struct fxb_model_import *import, struct fxb_error *err);

/* scene.c: -1 when there is no such node. */
int fxb_assimp_joint(const struct fxb_model_import *import, const char *name);
void fxb_assimp_matrix(const struct aiMatrix4x4 *from, mat4 to);

/* material.c */
bool fxb_assimp_material(struct fxb_model_import *import, const struct aiMaterial *from,
                         struct fxb_material *material, struct fxb_error *err);
/* mesh.c: mesh->material must be set. */
void fxb_assimp_mesh(const struct fxb_model_import *import, const struct aiMesh *from,
                     struct fxb_mesh *mesh);
/* animation.c */
void fxb_assimp_read_animations(const struct fxb_model_import *import);

#endif
