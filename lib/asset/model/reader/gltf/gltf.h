/* glTF 2.0, which assimp misreads in too many ways. Whatever finds a fault calls fxb_gltf_fail,
 * which does not return; the import's arena owns all that was made. */
#ifndef FXB_ASSET_MODEL_READER_GLTF_GLTF_H
#define FXB_ASSET_MODEL_READER_GLTF_GLTF_H

#include "asset/model/reader/import.h"

#include <cjson/cJSON.h>
#include <setjmp.h>

enum fxb_gltf_list {
    FXB_GLTF_ACCESSORS,
    FXB_GLTF_BUFFERS,
    FXB_GLTF_VIEWS,
    FXB_GLTF_IMAGES,
    FXB_GLTF_MATERIALS,
    FXB_GLTF_MESHES,
    FXB_GLTF_NODES,
    FXB_GLTF_SAMPLERS,
    FXB_GLTF_SCENES,
    FXB_GLTF_SKINS,
    FXB_GLTF_TEXTURES,
    FXB_GLTF_LIST_COUNT
};

/* An array of cJSON's is a list, in which each look-up by index would walk from the start. */
struct fxb_gltf_items {
    const cJSON **all;
    void **made; /* what has been built from each */
    int count;
};

struct fxb_gltf_item {
    const cJSON *json; /* NULL if the reference is absent */
    int index;
    void **made;
};

struct fxb_gltf {
    struct fxb_model_import *import;
    struct fxb_arena *arena;
    const cJSON *root;
    struct fxb_bytes binary; /* of a .glb file */
    struct fxb_gltf_items lists[FXB_GLTF_LIST_COUNT];
    int *joints;       /* each node's place in the model, or 0 */
    int *first_meshes; /* and where the nodes of its meshes start */
    struct fxb_error *err;
    jmp_buf failure;
};

/* `count` elements of `width` numbers. */
struct fxb_gltf_numbers {
    float *values;
    size_t count;
    int width;
};

/* file.c */
_Noreturn FXB_PRINTF(2, 3) void fxb_gltf_fail(struct fxb_gltf *gltf, const char *format, ...);
const cJSON *fxb_gltf_get(const cJSON *object, const char *key);
const cJSON *fxb_gltf_extension(const cJSON *object, const char *name);
/* Empty if there is none. */
const char *fxb_gltf_string(const cJSON *object, const char *key);
double fxb_gltf_number(const cJSON *object, const char *key, double otherwise);
/* What the array lacks stays as it is. */
void fxb_gltf_floats(const cJSON *object, const char *key, float *out, int count);
struct fxb_gltf_items fxb_gltf_items_of(struct fxb_gltf *gltf, const cJSON *object,
                                        const char *key);
/* What an index, which may be NULL, refers to. */
struct fxb_gltf_item fxb_gltf_item(struct fxb_gltf *gltf, enum fxb_gltf_list list,
                                   const cJSON *index);
/* Its name, or else as in "nodes[3]". */
const char *fxb_gltf_name(struct fxb_gltf *gltf, enum fxb_gltf_list list,
                          struct fxb_gltf_item item);

/* accessor.c: empty unless the address is a `data:` one. */
struct fxb_bytes fxb_gltf_inline_data(struct fxb_gltf *gltf, const char *address);
struct fxb_bytes fxb_gltf_view(struct fxb_gltf *gltf, const cJSON *index);
/* With no index, there are none. Integers are scaled if the accessor says so. */
struct fxb_gltf_numbers fxb_gltf_read(struct fxb_gltf *gltf, const cJSON *index, int least_width,
                                      int most_width);
uint32_t *fxb_gltf_read_indices(struct fxb_gltf *gltf, const cJSON *index, size_t *count);

/* draco.c: a primitive's compressed attributes and indices. */
struct fxb_gltf_draco {
    const cJSON *attributes;
    const struct aiMesh *mesh;
    struct fxb_map sets;
};
struct fxb_gltf_draco fxb_gltf_draco_open(struct fxb_gltf *gltf, const cJSON *primitive);
/* None, if it lacks that one. */
struct fxb_gltf_numbers fxb_gltf_draco_read(struct fxb_gltf *gltf,
                                            const struct fxb_gltf_draco *draco, const char *name);

/* material.c: the index may be NULL. */
struct fxb_material *fxb_gltf_material(struct fxb_gltf *gltf, const cJSON *index);
/* primitive.c: false if it has no triangles. `node` gives its skin and its weights. */
bool fxb_gltf_primitive(struct fxb_gltf *gltf, const cJSON *node, const cJSON *mesh,
                        const cJSON *primitive, struct fxb_mesh *out);
/* scene.c */
void fxb_gltf_read_scene(struct fxb_gltf *gltf);
/* What it does not state is the identity. */
void fxb_gltf_node_pose(const cJSON *node, vec3 position, versor rotation, vec3 scale);
/* animation.c */
void fxb_gltf_read_animations(struct fxb_gltf *gltf);

#endif
