/* Serves assimp its files through the import's `read`, so that side files count as inputs. */
#include "asset/model/reader/assimp/assimp.h"
#include "base/path.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <string.h>

struct files {
    struct aiFileIO io; /* first, so that assimp's pointer to it leads here */
    struct fxb_model_import *import;
    const char *missing; /* the first file that assimp asked for in vain */
    const char *needed; /* the first of those that the model names, and that nothing stood in for */
    bool has_failed;
    struct fxb_error *err;
};

struct stream {
    struct aiFile file; /* first, as above */
    const struct fxb_source *source;
    size_t position;
};

static size_t stream_read(struct aiFile *file, char *into, size_t size, size_t count)
{
    struct stream *stream = (struct stream *)file;
    const size_t left = size ? (stream->source->size - stream->position) / size : 0;
    if (count > left)
        count = left;
    if (count)
        memcpy(into, stream->source->bytes + stream->position, size * count);
    stream->position += size * count;
    return count;
}

static size_t stream_tell(struct aiFile *file)
{
    return ((struct stream *)file)->position;
}

static size_t stream_size(struct aiFile *file)
{
    return ((struct stream *)file)->source->size;
}

static enum aiReturn stream_seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    struct stream *stream = (struct stream *)file;
    /* A step backwards arrives as a huge offset, and wraps round. */
    const size_t position = offset + (origin == aiOrigin_CUR   ? stream->position
                                      : origin == aiOrigin_END ? stream->source->size
                                                               : 0);
    if (position > stream->source->size)
        return aiReturn_FAILURE;
    stream->position = position;
    return aiReturn_SUCCESS;
}

/* assimp also tries names of its own, such as NAME.mtl when the one in NAME.obj is missing. */
static bool is_named_in(const struct fxb_source *model, const char *path)
{
    const char *name = fxb_path_name(path), *end = model->bytes + model->size;
    for (const char *at = model->bytes;
         *name && (at = memmem(at, (size_t)(end - at), name, strlen(name))); at++)
        if (at > model->bytes && strchr(" \t\"/", at[-1]))
            return true;
    return false;
}

static const struct fxb_source *side_file(struct files *files, const char *name)
{
    struct fxb_model_import *import = files->import;
    struct fxb_arena *arena = import->load->arena;
    const char *folder = import->source->folder,
               *path = fxb_model_find_file(import->load, folder, name);
    const struct fxb_source *source = NULL;
    if (path) {
        files->has_failed |= !import->read(import, path, &source, files->err);
        if (files->needed && !is_named_in(import->source, name))
            files->needed = NULL;
        return source;
    }
    if (!files->missing)
        files->missing = fxb_format(arena, "%s", name);
    if (!files->needed && is_named_in(import->source, name))
        files->needed = fxb_format(arena, "%s", name);
    return NULL;
}

static struct aiFile *open_stream(struct aiFileIO *io, const char *name, const char *mode)
{
    (void)mode;
    struct files *files = (struct files *)io;
    const struct fxb_source *model = files->import->source;
    const struct fxb_source *source =
        strcmp(name, fxb_path_name(model->path)) == 0 ? model : side_file(files, name);
    if (!source)
        return NULL;
    struct stream *stream = FXB_NEW(files->import->load->arena, struct stream, 1);
    stream->source = source;
    stream->file = (struct aiFile){.ReadProc = stream_read,
                                   .TellProc = stream_tell,
                                   .FileSizeProc = stream_size,
                                   .SeekProc = stream_seek};
    return &stream->file;
}

/* The arena owns the stream. */
static void close_stream(struct aiFileIO *io, struct aiFile *file)
{
    (void)io;
    (void)file;
}

bool fxb_assimp_read_file(struct fxb_model_import *import, struct fxb_error *err)
{
    const struct fxb_source *source = import->source;
    struct files files = {{open_stream, close_stream, NULL}, import, .err = err};
    struct aiPropertyStore *properties = aiCreatePropertyStore();
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    /* Some releases stand an FBX file upright and some do not; we do it for all. */
    aiSetImportPropertyInteger(properties, "AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION", 1);
    /* Given only the file's name, assimp asks for side files just as the model wrote them. */
    import->scene = aiImportFileExWithProperties(
        fxb_path_name(source->path), aiProcess_ValidateDataStructure | aiProcess_Triangulate,
        &files.io, properties);
    aiReleasePropertyStore(properties);
    if (files.has_failed)
        return false;
    if (!import->scene) {
        const char *reason = aiGetErrorString();
        if (strstr(reason, "bad_alloc"))
            fxb_fatal("out of memory");
        if (files.missing && strstr(reason, files.missing))
            return fxb_reject(err, source->path, "the model needs \"%s\", which is missing",
                              files.missing);
        return fxb_reject(err, source->path, "cannot read the model: %.*s",
                          (int)strcspn(reason, "\r\n"), reason);
    }
    return !files.needed || import->options.skips_textures ||
           fxb_reject(err, source->path, "the material file \"%s\" is missing", files.needed) ||
           fxb_hint(err, FXB_MODEL_MISSING_HINT);
}
