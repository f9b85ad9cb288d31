#include "output/metadata/unity/yaml.h"

#include "base/integer.h"
#include "base/limits.h"

#include <fribidi.h>
#include <string.h>
#include <yaml.h>

struct line {
    const char *text;  /* with its end; NULL once it is replaced */
    const char *added; /* NULL, or lines that follow it */
};

struct fxb_yaml {
    struct fxb_arena *arena;
    yaml_document_t document;
    struct line *lines;
    int line_count;
};

static void delete_document(void *document)
{
    yaml_document_delete(document);
}

static void split_lines(struct fxb_yaml *file, const char *text)
{
    while (*text) {
        const size_t length = strcspn(text, "\r\n");
        FXB_APPEND(file->arena, file->lines, file->line_count)->text =
            fxb_format(file->arena, "%.*s\n", (int)length, text);
        text += length + (text[length] != 0) + (text[length] == '\r' && text[length + 1] == '\n');
    }
}

static void open_parser(yaml_parser_t *parser, const char *text)
{
    if (!yaml_parser_initialize(parser))
        fxb_fatal("out of memory");
    yaml_parser_set_input_string(parser, (const yaml_char_t *)text, strlen(text));
}

/* libyaml's time grows with the square of the depth. */
static bool is_too_deep(const char *text)
{
    yaml_parser_t parser;
    open_parser(&parser, text);
    int depth = 0;
    yaml_event_t event;
    for (bool has_more = true;
         has_more && depth <= FXB_MAX_NESTING && yaml_parser_parse(&parser, &event);
         yaml_event_delete(&event)) {
        depth += event.type == YAML_MAPPING_START_EVENT || event.type == YAML_SEQUENCE_START_EVENT;
        depth -= event.type == YAML_MAPPING_END_EVENT || event.type == YAML_SEQUENCE_END_EVENT;
        has_more = event.type != YAML_STREAM_END_EVENT;
    }
    yaml_parser_delete(&parser);
    return depth > FXB_MAX_NESTING;
}

bool fxb_yaml_parse(struct fxb_arena *arena, const char *path, const char *text,
                    struct fxb_yaml_entry *root, struct fxb_error *err)
{
    if (is_too_deep(text))
        return fxb_reject(err, path, "the file is nested deeper than the limit of %d",
                          FXB_MAX_NESTING);
    struct fxb_yaml *file = FXB_NEW(arena, struct fxb_yaml, 1);
    yaml_parser_t parser;
    open_parser(&parser, text);
    const bool ok = yaml_parser_load(&parser, &file->document);
    if (!ok)
        fxb_error_set(err, FXB_BAD_INPUT, path, (int)parser.problem_mark.line + 1,
                      "cannot update the file: %s",
                      parser.problem ? parser.problem : "it is not YAML");
    yaml_parser_delete(&parser);
    if (!ok)
        return fxb_hint(err, "mend it, or delete it and bake again");
    fxb_arena_defer(arena, delete_document, &file->document);
    file->arena = arena;
    split_lines(file, text);
    *root = (struct fxb_yaml_entry){file, yaml_document_get_root_node(&file->document) != NULL, 0,
                                    file->line_count};
    return true;
}

static const yaml_node_t *node_of(struct fxb_yaml *file, int index, yaml_node_type_t type)
{
    const yaml_node_t *node = yaml_document_get_node(&file->document, index);
    return node && node->type == type ? node : NULL;
}

/* Where a node of the parent's starts; for 0, where the parent ends. */
static int line_of(struct fxb_yaml_entry parent, int index)
{
    const yaml_node_t *node = yaml_document_get_node(&parent.file->document, index);
    return node ? MAX((int)MIN(node->start_mark.line, (size_t)parent.end), parent.first)
                : parent.end;
}

static const char *text_of(struct fxb_yaml *file, int index)
{
    const yaml_node_t *node = node_of(file, index, YAML_SCALAR_NODE);
    return node ? (const char *)node->data.scalar.value : "";
}

struct fxb_yaml_entry fxb_yaml_member(struct fxb_yaml_entry mapping, const char *key)
{
    const yaml_node_t *node = node_of(mapping.file, mapping.node, YAML_MAPPING_NODE);
    const yaml_node_pair_t *pair = node ? node->data.mapping.pairs.start : NULL,
                           *end = node ? node->data.mapping.pairs.top : NULL;
    for (; pair != end; pair++)
        if (strcmp(text_of(mapping.file, pair->key), key) == 0)
            return (struct fxb_yaml_entry){mapping.file, pair->value, line_of(mapping, pair->key),
                                           line_of(mapping, pair + 1 < end ? pair[1].key : 0)};
    return (struct fxb_yaml_entry){mapping.file, 0, mapping.end, mapping.end};
}

struct fxb_yaml_entry fxb_yaml_item(struct fxb_yaml_entry sequence, int index)
{
    const yaml_node_t *node = node_of(sequence.file, sequence.node, YAML_SEQUENCE_NODE);
    const ptrdiff_t count =
        node ? node->data.sequence.items.top - node->data.sequence.items.start : 0;
    const int item = node && index < count ? node->data.sequence.items.start[index] : 0,
              next = node && index + 1 < count ? node->data.sequence.items.start[index + 1] : 0;
    return (struct fxb_yaml_entry){sequence.file, item, line_of(sequence, item),
                                   line_of(sequence, next)};
}

const char *fxb_yaml_text(struct fxb_yaml_entry mapping, const char *key)
{
    return text_of(mapping.file, fxb_yaml_member(mapping, key).node);
}

void fxb_yaml_replace(struct fxb_yaml_entry entry, const char *format, ...)
{
    if (entry.end <= 0)
        return;
    struct fxb_buffer text = {0};
    struct line *lines = entry.file->lines, *last = &lines[entry.end - 1];
    for (int i = entry.first; i < entry.end; i++)
        lines[i].text = NULL;
    va_list args;
    va_start(args, format);
    fxb_buffer_text(&text, !entry.node && last->added ? last->added : "");
    fxb_buffer_vprintf(&text, format, args);
    va_end(args);
    *(entry.node ? &last->text : &last->added) = fxb_buffer_finish(&text, entry.file->arena);
}

void fxb_yaml_print(struct fxb_yaml_entry entry, struct fxb_buffer *text)
{
    for (int i = entry.first; i < entry.end; i++) {
        const struct line *line = &entry.file->lines[i];
        fxb_buffer_printf(text, "%s%s", line->text ? line->text : "",
                          line->added ? line->added : "");
    }
}

/* A word with an underscore is never taken for a truth or a date, nor, if it starts with a letter,
 * for a number. */
const char *fxb_yaml_quoted(struct fxb_arena *arena, const char *text)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    bool is_word = strspn(text, letters) && strchr(text, '_');
    for (const char *at = text; is_word && *at; at++)
        is_word = strchr(letters, *at) || strchr("0123456789_-", *at);
    if (is_word)
        return text;
    struct fxb_buffer quoted = {0};
    fxb_buffer_text(&quoted, "\"");
    FriBidiChar *codes = FXB_NEW(arena, FriBidiChar, strlen(text));
    const int count =
        fribidi_charset_to_unicode(FRIBIDI_CHAR_SET_UTF8, text, (int)strlen(text), codes);
    for (int i = 0; i < count; i++) {
        const uint32_t code = codes[i];
        fxb_buffer_printf(&quoted,
                          code > 0xFFFF                 ? "\\U%08X"
                          : code < ' ' || code > '~'    ? "\\u%04X"
                          : code == '"' || code == '\\' ? "\\%c"
                                                        : "%c",
                          code);
    }
    fxb_buffer_text(&quoted, "\"");
    return fxb_buffer_finish(&quoted, arena);
}
