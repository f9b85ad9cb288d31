/* Reading a document's inputs. Every file that a bake depends on is read through here, so that
 * stamps, depfiles and the protection of inputs all see the same list. */
#ifndef FXB_BASE_LOAD_H
#define FXB_BASE_LOAD_H

#include "base/error.h"
#include "base/hash.h"
#include "base/map.h"
#include "platform/file.h"

/* Text that is copied from a web page is often indented with these. */
#define FXB_NO_BREAK_SPACE "\xC2\xA0"

struct fxb_source {
    const char *path;   /* as it appears in messages */
    const char *folder; /* what the paths inside it are relative to */
    const char *bytes;  /* followed by a NUL */
    size_t size;
    uint64_t hash;
    bool is_argument; /* from the command line: `path` is the flag, and lines mean nothing */
};

static inline struct fxb_bytes fxb_source_bytes(const struct fxb_source *source)
{
    return (struct fxb_bytes){source->bytes, source->size};
}

/* Start from {.arena = ...}; the arena owns all that is read. */
struct fxb_load {
    struct fxb_arena *arena;
    const struct fxb_source **inputs; /* files on disk, each once, in the order first read */
    int input_count;
    const char **notices; /* for the user, each once */
    int notice_count;
    struct fxb_map sources, listed;
    struct fxb_map made; /* what was built from the sources, such as effects, by their own keys */
    struct fxb_map formulas; /* compiled expressions, by their text */
    /* Towards the limit on memory: what is spent outside the arena, and the assets within it. */
    size_t charged, exempt;
    size_t assets, asset_limit; /* the limit is 0 until it is needed */
    int value_depth;            /* of the values that are being read */
};

/* Small inputs multiply (clips x layers x records x keys), so whatever repeats asks this. It fails,
 * with an error that has no place yet, once the load has taken FXB_MAX_LOAD_BYTES. */
bool fxb_load_has_room(const struct fxb_load *load, struct fxb_error *err);
/* The same, before work that is sure to take `bytes` more. If they do not fit they stay charged, so
 * that the load's owner sees why it failed. */
bool fxb_load_expect(struct fxb_load *load, size_t bytes, struct fxb_error *err);

/* How messages name a path: "-" is "<stdin>". NULL stays NULL. */
const char *fxb_path_label(const char *path);

/* Reads a regular or built-in file, once. The path "-" is standard input. With a `limit` above
 * FXB_MAX_TEXT_BYTES it is an asset, which does not count towards FXB_MAX_LOAD_BYTES. */
bool fxb_load_file(struct fxb_load *load, const char *path, size_t limit,
                   const struct fxb_source **out, struct fxb_error *err);
/* As above, up to FXB_MAX_TEXT_BYTES, as UTF-8 with no BOM, with "\n" for CRLF, and with no NUL
 * inside. */
bool fxb_load_text(struct fxb_load *load, const char *path, const struct fxb_source **out,
                   struct fxb_error *err);
/* From now on the text, which is copied, is read in place of the file. */
void fxb_load_supply(struct fxb_load *load, const char *path, const char *text);
/* Lists a file as an input without holding it, for what is too large to keep: `bytes` is NULL. */
bool fxb_load_record(struct fxb_load *load, const char *path, const struct fxb_source **out,
                     struct fxb_error *err);
/* Lists a file that another process has read. */
void fxb_load_list(struct fxb_load *load, const char *path, size_t size, uint64_t hash);
/* Whether the file exists. One that does not is listed with a size and a hash of 0, since its
 * coming would change the result. For names that are not known exactly, see search.h. */
bool fxb_load_look_for(struct fxb_load *load, const char *path);
bool fxb_file_exists(const char *path);
/* Text that comes from no file. It is borrowed, and its paths are relative to `folder`. */
const struct fxb_source *fxb_source_from_text(struct fxb_arena *arena, const char *name,
                                              const char *folder, const char *text);
FXB_PRINTF(2, 3) void fxb_load_notice(struct fxb_load *load, const char *format, ...);

#endif
