/* JSON whose every node knows where it was written. Trees are immutable and live in an arena. */
#ifndef FXB_JSON_JSON_H
#define FXB_JSON_JSON_H

#include "base/load.h"

enum fxb_json_type {
    FXB_JSON_NULL,
    FXB_JSON_BOOL,
    FXB_JSON_NUMBER,
    FXB_JSON_STRING,
    FXB_JSON_ARRAY,
    FXB_JSON_OBJECT,
};

struct fxb_json {
    enum fxb_json_type type;
    int count;
    const struct fxb_json **items; /* of an array or object, in the order written */
    const char *key;               /* in an object */
    const char *string;
    double number; /* always finite; 0 or 1 for a bool */

    /* Where it was written. Merging keeps these, so an error names the file at fault. */
    const struct fxb_source *source;
    const struct fxb_json *parent;
    int index;
    uint32_t offset, key_offset;
};

/* Accepts comments and trailing commas. Refuses repeated keys. */
bool fxb_json_parse(struct fxb_arena *arena, const struct fxb_source *source,
                    const struct fxb_json **out, struct fxb_error *err);
bool fxb_json_load(struct fxb_load *load, const char *path, const struct fxb_json **out,
                   struct fxb_error *err);
/* A value from the command line: JSON, or else a string. Errors about it name `flag`. */
const struct fxb_json *fxb_json_argument(struct fxb_arena *arena, const char *flag,
                                         const char *text);

/* NULL when `object` is NULL, is no object or lacks the key. */
const struct fxb_json *fxb_json_get(const struct fxb_json *object, const char *key);
/* The same, and NULL for a null too, which stands for an absent key. */
const struct fxb_json *fxb_json_given(const struct fxb_json *object, const char *key);
/* Where the key is in the object; its count when it is not there. */
int fxb_json_index(const struct fxb_json *object, const char *key);
bool fxb_json_is(const struct fxb_json *json, enum fxb_json_type type);
/* "a number", "an object" and so on. */
const char *fxb_json_type_name(enum fxb_json_type type);
bool fxb_json_expect(const struct fxb_json *json, enum fxb_json_type type, struct fxb_error *err);
/* A string as a path. In a file, which may have been written on Windows, a backslash is a slash. */
const char *fxb_json_slashed(struct fxb_arena *arena, const struct fxb_json *json);
/* The same, relative to the file that it was written in. */
const char *fxb_json_path(struct fxb_arena *arena, const struct fxb_json *json);

/* A new, empty node that errors place at `place`. */
struct fxb_json *fxb_json_new(struct fxb_arena *arena, enum fxb_json_type type,
                              const struct fxb_json *place);
/* The same, for a string. The text is borrowed. */
const struct fxb_json *fxb_json_new_string(struct fxb_arena *arena, const char *text,
                                           const struct fxb_json *place);
const struct fxb_json *fxb_json_new_number(struct fxb_arena *arena, double number,
                                           const struct fxb_json *place);
/* Adds to a node from fxb_json_new, without looking for the key. An array ignores the key. */
void fxb_json_add(struct fxb_arena *arena, struct fxb_json *container, const char *key,
                  const struct fxb_json *item);
/* A copy of `object` (NULL is empty) with one key replaced or added, or, for NULL, removed. */
const struct fxb_json *fxb_json_with(struct fxb_arena *arena, const struct fxb_json *object,
                                     const char *key, const struct fxb_json *value);
/* `item`, or a copy of it, that has this key. */
const struct fxb_json *fxb_json_keyed(struct fxb_arena *arena, const struct fxb_json *item,
                                      const char *key);
/* Appends compact JSON. */
void fxb_json_print(const struct fxb_json *json, struct fxb_buffer *text);
/* Whether JSON can hold the text. A file's name may be any bytes. */
bool fxb_is_utf8(const char *text);
/* Appends a quoted, escaped string. */
void fxb_json_print_string(const char *string, struct fxb_buffer *text);
/* Appends an array of them. */
void fxb_json_print_strings(const char *const *strings, int count, struct fxb_buffer *text);

/* Sets an input error placed at the node, or at its key. */
FXB_PRINTF(4, 5)
void fxb_json_error(struct fxb_error *err, const struct fxb_json *json, bool at_key,
                    const char *format, ...);
#define fxb_json_reject(err, json, ...) (fxb_json_error(err, json, false, __VA_ARGS__), fxb_false())
#define fxb_json_reject_key(err, json, ...)                                                        \
    (fxb_json_error(err, json, true, __VA_ARGS__), fxb_false())
/* Moves an error about a whole file, such as a missing one, to the node that names it. */
void fxb_json_move_error(struct fxb_error *err, const struct fxb_json *json);
#define fxb_json_blame(err, json) (fxb_json_move_error(err, json), fxb_false())

#endif
