/* Looking into, building and printing trees. */
#include "json/json.h"

#include "base/any_case.h"
#include "base/path.h"

#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int fxb_json_index(const struct fxb_json *object, const char *key)
{
    int index = 0;
    while (index < object->count && strcmp(object->items[index]->key, key) != 0)
        index++;
    return index;
}

const struct fxb_json *fxb_json_get(const struct fxb_json *object, const char *key)
{
    if (!fxb_json_is(object, FXB_JSON_OBJECT))
        return NULL;
    const int index = fxb_json_index(object, key);
    return index < object->count ? object->items[index] : NULL;
}

const struct fxb_json *fxb_json_given(const struct fxb_json *object, const char *key)
{
    const struct fxb_json *json = fxb_json_get(object, key);
    return fxb_json_is(json, FXB_JSON_NULL) ? NULL : json;
}

bool fxb_json_is(const struct fxb_json *json, enum fxb_json_type type)
{
    return json && json->type == type;
}

const char *fxb_json_type_name(enum fxb_json_type type)
{
    static const char *const names[] = {"null",     "true or false", "a number",
                                        "a string", "an array",      "an object"};
    return names[type];
}

bool fxb_json_expect(const struct fxb_json *json, enum fxb_json_type type, struct fxb_error *err)
{
    return json->type == type ||
           fxb_json_reject(err, json, "expected %s, not %s", fxb_json_type_name(type),
                           fxb_json_type_name(json->type));
}

const char *fxb_json_slashed(struct fxb_arena *arena, const struct fxb_json *json)
{
    return json->source->is_argument ? fxb_path_from_user(arena, json->string)
                                     : fxb_forward_slashes(arena, json->string);
}

const char *fxb_json_path(struct fxb_arena *arena, const struct fxb_json *json)
{
    /* Only a SOURCE may be standard input. */
    const char *path = strcmp(json->string, "-") == 0 ? "./-" : fxb_json_slashed(arena, json);
    return fxb_path_join(arena, json->source->folder, path);
}

struct fxb_json *fxb_json_new(struct fxb_arena *arena, enum fxb_json_type type,
                              const struct fxb_json *place)
{
    struct fxb_json *json = FXB_NEW(arena, struct fxb_json, 1);
    *json = (struct fxb_json){.type = type,
                              .key = place->key,
                              .source = place->source,
                              .parent = place->parent,
                              .index = place->index,
                              .offset = place->offset,
                              .key_offset = place->key_offset};
    return json;
}

const struct fxb_json *fxb_json_keyed(struct fxb_arena *arena, const struct fxb_json *item,
                                      const char *key)
{
    if (item->key && strcmp(item->key, key) == 0)
        return item;
    struct fxb_json *renamed = FXB_NEW(arena, struct fxb_json, 1);
    *renamed = *item;
    renamed->key = key;
    return renamed;
}

const struct fxb_json *fxb_json_new_string(struct fxb_arena *arena, const char *text,
                                           const struct fxb_json *place)
{
    struct fxb_json *string = fxb_json_new(arena, FXB_JSON_STRING, place);
    string->string = text;
    return string;
}

const struct fxb_json *fxb_json_new_number(struct fxb_arena *arena, double number,
                                           const struct fxb_json *place)
{
    struct fxb_json *json = fxb_json_new(arena, FXB_JSON_NUMBER, place);
    json->number = number;
    return json;
}

void fxb_json_add(struct fxb_arena *arena, struct fxb_json *container, const char *key,
                  const struct fxb_json *item)
{
    if (container->type == FXB_JSON_OBJECT)
        item = fxb_json_keyed(arena, item, key);
    *FXB_APPEND(arena, container->items, container->count) = item;
}

const struct fxb_json *fxb_json_with(struct fxb_arena *arena, const struct fxb_json *object,
                                     const char *key, const struct fxb_json *value)
{
    if (!object && !value)
        return NULL;
    struct fxb_json *copy = fxb_json_new(arena, FXB_JSON_OBJECT, object ? object : value);
    for (int i = 0; object && i < object->count; i++) {
        const struct fxb_json *item = object->items[i];
        if (strcmp(item->key, key) == 0) {
            item = value;
            value = NULL;
        }
        if (item)
            fxb_json_add(arena, copy, object->items[i]->key, item);
    }
    if (value)
        fxb_json_add(arena, copy, key, value);
    return copy;
}

static void print_scalar(cJSON *scalar, struct fxb_buffer *text)
{
    char *printed = cJSON_PrintUnformatted(scalar);
    if (!printed)
        fxb_fatal("out of memory");
    fxb_buffer_text(text, printed);
    cJSON_free(printed);
    cJSON_Delete(scalar);
}

void fxb_json_print_string(const char *string, struct fxb_buffer *text)
{
    print_scalar(cJSON_CreateStringReference(string), text);
}

void fxb_json_print_strings(const char *const *strings, int count, struct fxb_buffer *text)
{
    fxb_buffer_text(text, "[");
    for (int i = 0; i < count; i++) {
        fxb_buffer_text(text, i ? ", " : "");
        fxb_json_print_string(strings[i], text);
    }
    fxb_buffer_text(text, "]");
}

void fxb_json_print(const struct fxb_json *json, struct fxb_buffer *text)
{
    const bool is_object = json->type == FXB_JSON_OBJECT;
    switch (json->type) {
    case FXB_JSON_NULL:
        fxb_buffer_text(text, "null");
        break;
    case FXB_JSON_BOOL:
        fxb_buffer_text(text, json->number != 0 ? "true" : "false");
        break;
    case FXB_JSON_NUMBER:
        print_scalar(cJSON_CreateNumber(json->number), text);
        break;
    case FXB_JSON_STRING:
        fxb_json_print_string(json->string, text);
        break;
    case FXB_JSON_ARRAY:
    case FXB_JSON_OBJECT:
        fxb_buffer_text(text, is_object ? "{" : "[");
        for (int i = 0; i < json->count; i++) {
            fxb_buffer_text(text, i ? ", " : "");
            if (is_object) {
                fxb_json_print_string(json->items[i]->key, text);
                fxb_buffer_text(text, ": ");
            }
            fxb_json_print(json->items[i], text);
        }
        fxb_buffer_text(text, is_object ? "}" : "]");
        break;
    }
}

static void describe_path(const struct fxb_json *json, char *path, size_t size)
{
    if (!json->parent)
        return;
    describe_path(json->parent, path, size);
    const size_t used = strlen(path);
    /* The parent holds the key as written; a copy of the node may have been renamed. */
    if (json->parent->type == FXB_JSON_OBJECT)
        snprintf(path + used, size - used, "%s%s", used ? "." : "",
                 json->parent->items[json->index]->key);
    else
        snprintf(path + used, size - used, "[%d]", json->index);
}

void fxb_json_error(struct fxb_error *err, const struct fxb_json *json, bool at_key,
                    const char *format, ...)
{
    char message[sizeof err->message];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);

    const struct fxb_source *source = json->source;
    fxb_error_set(err, FXB_BAD_INPUT, source->path, 0, "%s", message);
    describe_path(json, err->json_path, sizeof err->json_path);
    if (source->is_argument)
        return;
    err->line = err->column = 1;
    const uint32_t offset = at_key && json->key_offset ? json->key_offset : json->offset;
    for (uint32_t i = 0; i < offset && i < source->size; i++) {
        if (source->bytes[i] == '\n') {
            err->line++;
            err->column = 1;
        } else if ((source->bytes[i] & 0xC0) != 0x80) { /* columns count characters */
            err->column++;
        }
    }
}

void fxb_json_move_error(struct fxb_error *err, const struct fxb_json *json)
{
    if (err->line || err->json_path[0] || err->code != FXB_BAD_INPUT)
        return;
    const struct fxb_error cause = *err;
    fxb_json_error(err, json, false, "%s%s%s", cause.file, cause.file[0] ? ": " : "",
                   cause.message);
    fxb_error_hint(err, "%s", cause.hint);
}
