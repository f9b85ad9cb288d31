/* fxbake-model-reader: imports one model, and sends it as plain arrays. */
#include "asset/budget.h"
#include "asset/model/protocol.h"
#include "asset/model/reader/import.h"
#include "asset/model/wire.h"
#include "platform/child.h"
#include "platform/memory.h"

#include <cjson/cJSON.h>
#include <stdlib.h>

/* assimp fills a buffer of 16 MiB for even the smallest OBJ file. */
enum { FIRST_HEAP_BYTES = 24 << 20 };

struct child {
    struct fxb_model_import import; /* first, so that a pointer to it leads here */
    struct fxb_wire wire;
    int inputs_sent;
    size_t file_bytes;
};

static void confine(const struct child *child)
{
    const double shares = 1 + (double)child->file_bytes / (1 << 20);
    fxb_child_limit((int)(FXB_READER_SECONDS * shares),
                    (size_t)fmin(FXB_READER_MIB * shares, FXB_READER_MOST_MIB) << 20);
}

static void send_message(struct child *child, struct fxb_reader_message message)
{
    fxb_wire_copy(&child->wire, &message, sizeof message);
}

static void send_inputs(struct child *child)
{
    const struct fxb_load *load = child->import.load;
    for (; child->inputs_sent < load->input_count; child->inputs_sent++) {
        const struct fxb_source *input = load->inputs[child->inputs_sent];
        send_message(child,
                     (struct fxb_reader_message){FXB_READER_INPUT, input->size, input->hash});
        fxb_wire_text(&child->wire, input->path);
    }
}

/* Each file is reported at once, since it may be the one that ends us. */
static bool read_file(struct fxb_model_import *import, const char *path,
                      const struct fxb_source **out, struct fxb_error *err)
{
    struct child *child = (struct child *)import;
    if ((*out = fxb_map_get(&import->load->sources, path)))
        return true;
    fxb_child_lift_memory_limit();
    const bool ok = fxb_asset_read(import->load, path, out, err);
    child->file_bytes += ok ? (*out)->size : 0;
    confine(child);
    send_inputs(child);
    return ok;
}

static void serve(struct child *child, const char *path)
{
    struct fxb_error err;
    const bool ok = fxb_model_import(&child->import, path, &err);
    send_inputs(child);
    send_message(child,
                 (struct fxb_reader_message){.kind = ok ? FXB_READER_MODEL : FXB_READER_ERROR});
    if (ok)
        fxb_wire_model(&child->wire, child->import.model);
    for (const char *const *text = (const char *[]){err.file, err.message, err.hint, NULL};
         !ok && *text; text++)
        fxb_wire_text(&child->wire, *text);
}

/* cJSON would take a failure for bad JSON. */
static void *allocate(size_t size)
{
    return fxb_realloc(NULL, size, 1);
}

int main(int argc, char **argv)
{
    fxb_child_begin();
    fxb_memory_keep_freed();
    fxb_memory_use_large_pages(FIRST_HEAP_BYTES);
    cJSON_InitHooks(&(cJSON_Hooks){allocate, free});
    struct fxb_load load = {.arena = fxb_arena_create()};
    struct child child = {.import = {.load = &load, .read = read_file},
                          .wire = {.fd = FXB_CHILD_PIPE}};
    /* This fails if the parent is gone already. */
    if (!fxb_wire_text(&child.wire, FXB_READER_ID) || argc != 4)
        fxb_fatal("this program is for fxbake to run");
    child.import.options = (struct fxb_model_options){*argv[2] == '1', *argv[3] == '1'};
    serve(&child, argv[1]);
    /* The system frees the scene sooner than assimp would. */
    _Exit(0);
}
