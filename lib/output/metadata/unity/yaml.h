/* Edits a YAML file that Unity wrote, or could have. Lines that are not replaced stay as they are.
 */
#ifndef FXB_OUTPUT_METADATA_UNITY_YAML_H
#define FXB_OUTPUT_METADATA_UNITY_YAML_H

#include "base/error.h"
#include "base/memory.h"

struct fxb_yaml;

/* A member of a mapping, or an item of a sequence, on the lines from `first` to below `end`. */
struct fxb_yaml_entry {
    struct fxb_yaml *file;
    int node; /* 0 if it is absent; it is then an empty run of lines at its parent's end */
    int first, end;
};

/* `path` is for errors. The arena owns the result. */
bool fxb_yaml_parse(struct fxb_arena *arena, const char *path, const char *text,
                    struct fxb_yaml_entry *root, struct fxb_error *err);
struct fxb_yaml_entry fxb_yaml_member(struct fxb_yaml_entry mapping, const char *key);
struct fxb_yaml_entry fxb_yaml_item(struct fxb_yaml_entry sequence, int index);
/* Empty if it is absent, or no scalar. */
const char *fxb_yaml_text(struct fxb_yaml_entry mapping, const char *key);

/* Takes whole lines. An absent entry is added. */
FXB_PRINTF(2, 3) void fxb_yaml_replace(struct fxb_yaml_entry entry, const char *format, ...);
/* Appends its lines as they are now. */
void fxb_yaml_print(struct fxb_yaml_entry entry, struct fxb_buffer *text);
/* As a scalar that is read back as this very text. */
const char *fxb_yaml_quoted(struct fxb_arena *arena, const char *text);

#endif
