#include "gpu/internal.h"

#include <stdlib.h>

struct buffers {
    GLuint vertex_array, vertices, indices;
};

static void release(void *object)
{
    struct buffers *buffers = object;
    glDeleteVertexArrays(1, &buffers->vertex_array);
    glDeleteBuffers(1, &buffers->vertices);
    glDeleteBuffers(1, &buffers->indices);
    free(buffers);
}

static size_t vertex_bytes(const struct fxb_mesh *mesh)
{
    return (size_t)mesh->vertex_count * sizeof *mesh->vertices;
}

static struct buffers *upload(struct fxb_device *device, const struct fxb_mesh *mesh)
{
    /* In the order of their locations in glsl/mesh.glsl. */
    static const struct {
        GLint size;
        GLenum type;
        const void *offset;
    } attributes[] = {
        {3, GL_FLOAT, &((struct fxb_vertex *)0)->position},
        {3, GL_FLOAT, &((struct fxb_vertex *)0)->normal},
        {2, GL_FLOAT, &((struct fxb_vertex *)0)->uv},
        {4, GL_UNSIGNED_BYTE, &((struct fxb_vertex *)0)->color},
    };
    const size_t index_bytes = (size_t)mesh->index_count * sizeof *mesh->indices;
    struct buffers *buffers = fxb_alloc(1, sizeof *buffers);
    glGenVertexArrays(1, &buffers->vertex_array);
    glGenBuffers(1, &buffers->vertices);
    glGenBuffers(1, &buffers->indices);
    glBindVertexArray(buffers->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, buffers->vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)vertex_bytes(mesh), mesh->vertices, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers->indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)index_bytes, mesh->indices, GL_STATIC_DRAW);
    for (GLuint i = 0; i < FXB_COUNT(attributes); i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribPointer(i, attributes[i].size, attributes[i].type, GL_TRUE,
                              sizeof *mesh->vertices, attributes[i].offset);
    }
    glBindVertexArray(device->empty_vertex_array);
    fxb_cache_keep(device, (struct fxb_cached){.key = mesh->hash,
                                               .object = buffers,
                                               .release = release,
                                               .bytes = vertex_bytes(mesh) + index_bytes,
                                               .is_lasting = true});
    return buffers;
}

/* Bones and morph targets are applied here, so that a shader needs no limit on either. */
static void deform(const struct buffers *buffers, struct fxb_pose *pose, int node)
{
    const struct fxb_mesh *mesh = pose->model->nodes[node].mesh;
    struct fxb_vertex *vertices = fxb_realloc(NULL, vertex_bytes(mesh), 1);
    fxb_pose_bind(pose, node);
    for (int i = 0; i < mesh->vertex_count; i++)
        fxb_pose_vertex(pose, node, i, &vertices[i]);
    glBindBuffer(GL_ARRAY_BUFFER, buffers->vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)vertex_bytes(mesh), vertices, GL_STREAM_DRAW);
    free(vertices);
}

struct fxb_triangles fxb_triangles_of(struct fxb_device *device, struct fxb_pose *pose, int node)
{
    const struct fxb_mesh *mesh = pose->model->nodes[node].mesh;
    const struct buffers *buffers = fxb_cache_find(device, mesh->hash);
    if (!buffers)
        buffers = upload(device, mesh);
    if (fxb_mesh_deforms(mesh))
        deform(buffers, pose, node);
    return (struct fxb_triangles){.vertex_array = buffers->vertex_array,
                                  .index_count = mesh->index_count,
                                  .is_mirrored = fxb_pose_is_mirrored(pose, node)};
}

void fxb_triangles_draw(const struct fxb_device *device, const struct fxb_triangles *triangles,
                        int instances)
{
    if (triangles->hidden != FXB_FACES_NONE) {
        glEnable(GL_CULL_FACE);
        glCullFace(triangles->hidden == FXB_FACES_FRONT ? GL_FRONT : GL_BACK);
    }
    /* Row 0 is the top, so GL sees the picture upside down. */
    glFrontFace(triangles->is_mirrored ? GL_CCW : GL_CW);
    glEnable(GL_DEPTH_TEST);
    glDepthMask(triangles->writes_depth);
    glBindVertexArray(triangles->vertex_array);
    glDrawElementsInstanced(GL_TRIANGLES, triangles->index_count, GL_UNSIGNED_INT, NULL, instances);

    /* All other drawing counts on GL's defaults. */
    glBindVertexArray(device->empty_vertex_array);
    glDepthMask(GL_TRUE);
    glDisable(GL_DEPTH_TEST);
    glFrontFace(GL_CCW);
    glDisable(GL_CULL_FACE);
}

unsigned fxb_samples_begin(void)
{
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    return query;
}

bool fxb_samples_passed(unsigned query)
{
    GLuint passed = 0;
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &passed);
    glDeleteQueries(1, &query);
    return passed;
}
