#include "asset/model/reader.h"

#include "asset/model/protocol.h"
#include "asset/model/wire.h"
#include "platform/module.h"
#include "platform/process.h"

#include <string.h>

#define READER_NAME "fxbake-model-reader" FXB_PROGRAM_SUFFIX

static bool cannot_start(const char *path, const char *reader, const char *reason,
                         struct fxb_error *err)
{
    return fxb_fail(err, path, "cannot run the model reader: %s: %s", reader, reason);
}

/* NULL if the child sends an error, or the wire breaks. */
static struct fxb_model *receive(struct fxb_wire *wire, struct fxb_error *err)
{
    for (struct fxb_reader_message received; fxb_wire_copy(wire, &received, sizeof received);) {
        if (received.kind == FXB_READER_MODEL)
            return fxb_wire_model(wire, NULL);
        const char *text = fxb_wire_text(wire, NULL);
        if (text && received.kind == FXB_READER_INPUT) {
            fxb_load_list(wire->load, text, received.size, received.hash);
        } else {
            const char *message = fxb_wire_text(wire, NULL), *hint = fxb_wire_text(wire, NULL);
            if (hint) {
                fxb_error_set(err, FXB_BAD_INPUT, text, 0, "%s", message);
                fxb_error_hint(err, "%s", hint);
            }
            break;
        }
    }
    return NULL;
}

static bool reject_ending(const char *path, struct fxb_ending ending, struct fxb_error *err)
{
    if (ending.kind == FXB_OUT_OF_TIME)
        return fxb_reject(err, path,
                          "the model is damaged or too intricate: reading it passed the limit of "
                          "%d seconds, and as many for each MiB of its files",
                          FXB_READER_SECONDS);
    if (ending.kind == FXB_EXITED && ending.status == FXB_FAILED)
        return fxb_reject(err, path,
                          "the model is damaged or too large: reading it ran out of memory, with a "
                          "limit of %d MiB, as much for each MiB of its files, and %d MiB in all",
                          FXB_READER_MIB, FXB_READER_MOST_MIB);
    return fxb_reject(err, path, "the model is damaged: it crashed the reader");
}

bool fxb_model_read(struct fxb_load *load, const char *path, struct fxb_model_options options,
                    struct fxb_model **out, struct fxb_error *err)
{
    char reader[FXB_PATH_SIZE];
    if (!fxb_module_find(READER_NAME, reader))
        return cannot_start(path, READER_NAME, "it is not installed", err) ||
               fxb_hint(err,
                        "keep it beside fxbake or its library, or in ../lib/fxbake from there");
    const char *const arguments[] = {reader, path, options.is_z_up ? "1" : "0",
                                     options.skips_textures ? "1" : "0", NULL};
    struct fxb_child child;
    const int problem = fxb_child_start(arguments, &child);
    if (problem)
        return cannot_start(path, reader, strerror(problem), err);

    struct fxb_wire wire = {.fd = child.pipe, .load = load, .path = path, .err = err};
    const char *id = fxb_wire_text(&wire, NULL);
    const bool is_ours = id && strcmp(id, FXB_READER_ID) == 0;
    *out = is_ours ? receive(&wire, err) : NULL;
    const struct fxb_ending ending = fxb_child_finish(child, wire.is_broken || !is_ours);
    if (*out || wire.is_past_limit)
        return *out != NULL;
    if (!id)
        return cannot_start(path, reader, "it ended at once", err) ||
               fxb_hint(err, "run it yourself to see why; it needs assimp's library");
    if (!is_ours)
        return cannot_start(path, reader, "it is from another build of fxbake", err) ||
               fxb_hint(err, "install the two together");
    return wire.is_broken && reject_ending(path, ending, err);
}
