#include "base/load.h"

#include "base/builtin.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/path.h"
#include "platform/encoding.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

const char *fxb_path_label(const char *path)
{
    return path && strcmp(path, "-") == 0 ? "<stdin>" : path;
}

static bool too_large(const char *path, size_t limit, struct fxb_error *err)
{
    return fxb_reject(err, path, "the file is larger than the limit of %zu MiB", limit >> 20);
}

bool fxb_load_has_room(const struct fxb_load *load, struct fxb_error *err)
{
    if (fxb_arena_size(load->arena) + load->charged - load->exempt <= FXB_MAX_LOAD_BYTES)
        return true;
    fxb_error_set(
        err, FXB_BAD_INPUT, NULL, 0,
        "the document, with all its clips and files, passes the limit of %d MiB of memory",
        FXB_MAX_LOAD_BYTES >> 20);
    return fxb_hint(err, "split it, or use fewer clips, layers or records");
}

bool fxb_load_expect(struct fxb_load *load, size_t bytes, struct fxb_error *err)
{
    load->charged += bytes;
    if (!fxb_load_has_room(load, err))
        return false;
    load->charged -= bytes;
    return true;
}

static bool read_all(int fd, const char *path, size_t limit, struct fxb_buffer *bytes,
                     struct fxb_error *err)
{
    char chunk[65536];
    for (ptrdiff_t got; (got = fxb_file_read(fd, chunk, sizeof chunk)) != 0;) {
        if (got < 0)
            return fxb_reject(err, path, "cannot read the file: %s", strerror(errno));
        if (bytes->size + (size_t)got > limit)
            return too_large(path, limit, err);
        fxb_buffer_add(bytes, chunk, (size_t)got);
    }
    return true;
}

static bool read_regular(const char *path, size_t limit, struct fxb_buffer *bytes,
                         struct fxb_error *err)
{
    uint64_t size;
    const int fd = fxb_file_open(path, &size);
    if (fd == FXB_NOT_REGULAR)
        return fxb_reject(err, path, "this is a folder, pipe or device, not a file");
    if (fd < 0)
        return fxb_reject(err, path, "cannot read the file: %s", strerror(errno));
    const bool ok =
        size > limit ? too_large(path, limit, err) : read_all(fd, path, limit, bytes, err);
    fxb_file_close(fd);
    return ok;
}

static void list_input(struct fxb_load *load, struct fxb_source *source)
{
    if (fxb_map_get(&load->listed, source->path))
        return;
    fxb_map_put(&load->listed, load->arena, source->path, source);
    *FXB_APPEND(load->arena, load->inputs, load->input_count) = source;
}

bool fxb_load_file(struct fxb_load *load, const char *path, size_t limit,
                   const struct fxb_source **out, struct fxb_error *err)
{
    *out = fxb_map_get(&load->sources, path);
    if (*out)
        return (*out)->size <= limit || too_large(path, limit, err);

    const bool is_stdin = strcmp(path, "-") == 0;
    const char *key = fxb_format(load->arena, "%s", path);
    struct fxb_source *source = FXB_NEW(load->arena, struct fxb_source, 1);
    source->path = fxb_path_label(key);
    source->folder = fxb_path_folder(load->arena, path);
    if (fxb_path_is_builtin(path)) {
        const struct fxb_builtin *file = fxb_builtin_find(path);
        if (!file)
            return fxb_reject(err, path, "there is no such built-in file");
        source->bytes = file->begin;
        source->size = (size_t)(file->end - file->begin);
    } else {
        struct fxb_buffer bytes = {0};
        if (!(is_stdin ? read_all(FXB_STANDARD_INPUT, source->path, limit, &bytes, err)
                       : read_regular(path, limit, &bytes, err))) {
            fxb_buffer_free(&bytes);
            return false;
        }
        source->size = bytes.size;
        source->bytes = fxb_buffer_finish(&bytes, load->arena);
        load->exempt += limit > FXB_MAX_TEXT_BYTES ? source->size : 0;
        if (!is_stdin)
            list_input(load, source);
    }
    source->hash = fxb_hash(source->bytes, source->size, 0);
    fxb_map_put(&load->sources, load->arena, key, source);
    *out = source;
    return true;
}

/* Windows editors save it so, with a BOM. Any other file is returned as it is. */
static const struct fxb_source *from_utf16(struct fxb_arena *arena, const struct fxb_source *file)
{
    if (strncmp(file->bytes, "\xFF\xFE", 2) != 0 && strncmp(file->bytes, "\xFE\xFF", 2) != 0)
        return file;
    char *text = fxb_arena_alloc(arena, 2 * file->size + 1, 1);
    struct fxb_source *converted = FXB_NEW(arena, struct fxb_source, 1);
    *converted = *file;
    converted->bytes = text;
    fxb_allocations_watch();
    if (fxb_utf16_to_utf8(file->bytes, file->size, text, &converted->size))
        return converted;
    fxb_allocations_check();
    return file;
}

bool fxb_load_text(struct fxb_load *load, const char *path, const struct fxb_source **out,
                   struct fxb_error *err)
{
    const struct fxb_source *file;
    if (!fxb_load_has_room(load, err) || !fxb_load_file(load, path, FXB_MAX_TEXT_BYTES, &file, err))
        return false;
    file = from_utf16(load->arena, file);
    if (memchr(file->bytes, '\0', file->size)) {
        fxb_error_set(err, FXB_BAD_INPUT, file->path, 0,
                      "this is UTF-16 or binary, not UTF-8 text");
        return fxb_hint(err, "save it as UTF-8");
    }
    const char *from = file->bytes + (strncmp(file->bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    *out = file;
    if (from == file->bytes && !strchr(from, '\r'))
        return true;

    char *text = fxb_arena_alloc(load->arena, file->size + 1, 1), *to = text;
    for (; *from; from++)
        if (*from != '\r' || from[1] != '\n')
            *to++ = (char)(*from == '\r' ? '\n' : *from);
    struct fxb_source *clean = FXB_NEW(load->arena, struct fxb_source, 1);
    *clean = *file;
    clean->bytes = text;
    clean->size = (size_t)(to - text);
    *out = clean;
    return true;
}

void fxb_load_list(struct fxb_load *load, const char *path, size_t size, uint64_t hash)
{
    if (fxb_map_get(&load->listed, path))
        return;
    struct fxb_source *source = FXB_NEW(load->arena, struct fxb_source, 1);
    *source = (struct fxb_source){
        .path = fxb_format(load->arena, "%s", path), .size = size, .hash = hash};
    list_input(load, source);
}

bool fxb_load_record(struct fxb_load *load, const char *path, const struct fxb_source **out,
                     struct fxb_error *err)
{
    if (!fxb_map_get(&load->listed, path)) {
        struct fxb_buffer bytes = {0};
        if (read_regular(path, FXB_MAX_ASSET_BYTES, &bytes, err))
            fxb_load_list(load, path, bytes.size, fxb_hash(bytes.data, bytes.size, 0));
        fxb_buffer_free(&bytes);
    }
    *out = fxb_map_get(&load->listed, path);
    return *out != NULL;
}

bool fxb_load_look_for(struct fxb_load *load, const char *path)
{
    const bool exists = fxb_file_exists(path);
    if (!exists && !fxb_path_is_builtin(path))
        fxb_load_list(load, path, 0, 0);
    return exists;
}

bool fxb_file_exists(const char *path)
{
    return fxb_path_is_builtin(path) ? fxb_builtin_find(path) != NULL : fxb_disk_has(path);
}

const struct fxb_source *fxb_source_from_text(struct fxb_arena *arena, const char *name,
                                              const char *folder, const char *text)
{
    struct fxb_source *source = FXB_NEW(arena, struct fxb_source, 1);
    *source = (struct fxb_source){name, folder, text, strlen(text), fxb_hash_text(text, 0), false};
    return source;
}

void fxb_load_supply(struct fxb_load *load, const char *path, const char *text)
{
    struct fxb_arena *arena = load->arena;
    const char *key = fxb_format(arena, "%s", path);
    fxb_map_put(&load->sources, arena, key,
                (void *)fxb_source_from_text(arena, key, fxb_path_folder(arena, path),
                                             fxb_arena_copy(arena, text, strlen(text))));
}

void fxb_load_notice(struct fxb_load *load, const char *format, ...)
{
    char text[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    for (int i = 0; i < load->notice_count; i++)
        if (strcmp(load->notices[i], text) == 0)
            return;
    *FXB_APPEND(load->arena, load->notices, load->notice_count) =
        fxb_format(load->arena, "%s", text);
}
