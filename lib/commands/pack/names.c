#include "commands/pack/names.h"

#include "base/limits.h"
#include "base/path.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DIGITS = 9, PADDED_DIGITS = 3 };

static const char separators[] = "_-. (";

void fxb_name_split(struct fxb_arena *arena, const char *path, struct fxb_sequence_file *file)
{
    const char *stem = fxb_path_stem(arena, path);
    for (const char *at = stem; *(at += strcspn(at, "0123456789"));) {
        const size_t digits = strspn(at, "0123456789");
        const char *rest = at + digits;
        const bool is_last = !rest[0] || strcmp(rest, ")") == 0;
        const bool is_size = at - stem > 1 && at[-1] == 'x' && isdigit((unsigned char)at[-2]);
        const bool is_padded = digits >= PADDED_DIGITS && at[0] == '0';
        if (digits <= MOST_DIGITS && (is_last ? !is_size : is_padded || digits > PADDED_DIGITS)) {
            file->family = fxb_format(arena, "%.*s/%s", (int)(at - stem), stem, rest);
            file->number = (int)strtoll(at, NULL, 10);
        }
        at = rest;
    }
}

const char *fxb_family_name(struct fxb_arena *arena, const char *family)
{
    size_t length = strcspn(family, "/");
    const char *rest = family + length + 1;
    while (length && strchr(separators, family[length - 1]))
        length--;
    if (!length || strcmp(rest, ")") == 0)
        rest += strspn(rest, "_-. )");
    return fxb_format(arena, "%.*s%s", (int)length, family, rest);
}

/* Marks the names that several sequences have. */
static struct fxb_map repeated_names(struct fxb_arena *arena,
                                     const struct fxb_image_sequences *sequences)
{
    struct fxb_map seen = {0}, repeated = {0};
    for (int i = 0; i < sequences->count; i++) {
        const char *name = sequences->items[i].info.name;
        fxb_map_put(fxb_map_get(&seen, name) ? &repeated : &seen, arena, name, (void *)name);
    }
    return repeated;
}

/* The name of the folder so many above the file's own; empty past the root. */
static const char *ancestor_name(struct fxb_arena *arena, const char *folder, int levels)
{
    folder = fxb_folder_resolve(arena, folder);
    while (folder && levels--)
        folder = fxb_path_folder(arena, folder);
    return folder ? fxb_path_name(folder) : "";
}

void fxb_names_make_unique(struct fxb_arena *arena, struct fxb_image_sequences *sequences)
{
    struct fxb_image_sequence *first = sequences->items, *end = first + sequences->count;
    struct fxb_map repeated = repeated_names(arena, sequences), in_folder = {0};
    for (struct fxb_image_sequence *own = first; repeated.count && own < end; own++) {
        const char *key = fxb_format(arena, "%s/%s", own->files->folder, own->info.name);
        struct fxb_image_sequence *other = fxb_map_get(&in_folder, key);
        struct fxb_image_sequence *renamed =
            other && fxb_path_ends_with(own->files->path, ".png") && !own->info.patch ? other : own;
        fxb_map_put(&in_folder, arena, key, other && renamed == own ? other : own);
        const char *extension =
            renamed->info.patch ? ".9" : fxb_path_extension(renamed->files->path);
        if (other)
            renamed->info.name =
                fxb_format(arena, "%s_%s", renamed->info.name, extension + !!extension[0]);
    }
    for (int level = 0;
         level < FXB_MAX_NESTING && (repeated = repeated_names(arena, sequences)).count; level++) {
        for (struct fxb_image_sequence *own = first; own < end; own++) {
            const char *folder =
                fxb_map_get(&repeated, own->info.name)
                    ? ancestor_name(arena, own->files->folder, level + own->is_named_by_folder)
                    : "";
            own->info.name =
                folder[0] ? fxb_format(arena, "%s_%s", folder, own->info.name) : own->info.name;
        }
    }
}
