/* A job's options: its own table, and the keys of documents and outputs that are also flags. */
#include "commands/commands.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/suggest.h"
#include "commands/preview/sheet.h"
#include "output/options.h"
#include "platform/host.h"
#include "platform/locale.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    BAKE = FXB_TASK_BAKE,
    PACK = FXB_TASK_PACK,
    PREVIEW = FXB_TASK_PREVIEW,
    LOADS = FXB_TASK_BAKE | FXB_TASK_VALIDATE,
    OVERRIDES = LOADS | PREVIEW | FXB_TASK_OPEN,
};

struct own_flag {
    struct fxb_field field; /* `applies` holds the tasks that take it */
    const char *value;
    char letter;
    bool is_list, is_path;
    bool is_incidental; /* it changes no output */
};

#define OWN(m) FXB_FIELD(struct fxb_request, m)
#define LIST(m) .key = #m, .offset = offsetof(struct fxb_request, m), .type = FXB_FIELD_STRING

static const struct own_flag own_flags[] = {
    {{LIST(output), .applies = LOADS | PACK,
      .doc =
          "Write a sequence (dir/, f_%04d.png), a sheet (.png, .exr, .webp, .tga, .dds, .ktx), a "
          "video (.mp4, .webm, .mov, .ogv, .gif, .apng) or raw RGBA (-). May be repeated; {name}, "
          "{clip} and {dir} expand."},
     .letter = 'o',
     .value = "PATH",
     .is_path = true,
     .is_list = true},
    {{LIST(output), .applies = PREVIEW, .doc = "Write the page here."},
     .letter = 'o',
     .value = "PAGE.html",
     .is_path = true,
     .is_list = true},
    {{OWN(watch), .applies = PREVIEW,
      .doc =
          "Keep running, and bake a SOURCE again when a file that it uses is saved. The open page "
          "follows, and shows any errors."},
     .is_incidental = true},
    {{OWN(out_dir), .applies = LOADS, .def_doc = ".",
      .doc = "Folder for the document's own outputs, which may not leave it."},
     .value = "DIR",
     .is_path = true},
    {{LIST(set), .applies = OVERRIDES,
      .doc = "Set a var, a LAYER.KEY, or a parameter that one layer alone has. VALUE is JSON, or "
             "else a string. May be repeated."},
     .value = "NAME=VALUE",
     .is_list = true},
    {{LIST(clip), .applies = OVERRIDES, .doc = "Bake only this clip. May be repeated."},
     .value = "NAME",
     .is_list = true},
    {{OWN(at), .applies = LOADS, .min = -1e6, .max = 1e6,
      .doc = "Bake only the picture at this time, as a plain image."},
     .value = "SECONDS"},
    {{OWN(range), .applies = LOADS | PREVIEW,
      .doc = "Bake only frames A to B, which keep their numbers."},
     .value = "A-B"},
    {{OWN(shard), .applies = LOADS,
      .doc = "Bake only the Ith of N contiguous ranges, from 0, to sequences that pack can join."},
     .value = "I/N"},
    {{OWN(keep_names), .applies = PACK,
      .doc = "Make no animations of numbered images: each keeps its own name."},
     .letter = 0},
    {{OWN(jobs), .applies = BAKE | PACK | PREVIEW, .min = 1, .max = 1024,
      .def_doc = "one for each core", .doc = "Threads that encode."},
     .letter = 'j',
     .value = "N",
     .is_incidental = true},
    {{OWN(device), .applies = LOADS | PREVIEW, .def = "\"auto\"",
      .doc = "Draw on a GPU if there is one, on the processor, or on a device from `fxbake list "
             "devices`."},
     .value = "auto|software|INDEX"},
    {{OWN(timeout), .applies = LOADS | PREVIEW, .def = "600", .min = 0.001, .max = 1e9,
      .doc = "Give up when one frame takes longer than this."},
     .value = "SECONDS",
     .is_incidental = true},
    {{OWN(check), .applies = BAKE | PACK,
      .doc =
          "Write nothing, but compare with the outputs on disk, and exit with 3 if they differ."},
     .is_incidental = true},
    {{OWN(tolerance), .applies = BAKE | PACK, .def = "4", .def_doc = "4, or 0 for pack", .min = 0,
      .max = 255,
      .doc = "For --check: by how much of 255 a channel may differ. 0 asks for the same pixels."},
     .value = "N",
     .is_incidental = true},
    {{OWN(diff), .applies = BAKE | PACK,
      .doc = "For --check: write the old frame, the new one and their difference to this folder."},
     .value = "DIR",
     .is_path = true,
     .is_incidental = true},
    {{OWN(stamp), .applies = BAKE,
      .doc = "Record what was read and written in this file, and skip a SOURCE whose record still "
             "holds."},
     .value = "FILE",
     .is_path = true,
     .is_incidental = true},
    {{OWN(depfile), .applies = BAKE,
      .doc = "List the inputs for Make or Ninja, as those of the stamp, or else of the outputs."},
     .value = "FILE",
     .is_path = true,
     .is_incidental = true},
    {{OWN(force), .applies = BAKE | PACK | PREVIEW,
      .doc = "Replace files that are read-only, or that fxbake did not write."},
     .is_incidental = true},
    {{OWN(json), .applies = LOADS | PACK | FXB_TASK_LIST,
      .doc = "Print the result as JSON on standard output."},
     .is_incidental = true},
    {{OWN(quiet), .applies = LOADS | PREVIEW | PACK, .doc = "Print only errors."},
     .letter = 'q',
     .is_incidental = true},
    {{OWN(help), .applies = ~0U, .doc = "Print this help."}, .letter = 'h', .is_incidental = true},
};

/* `pack` has no document, but these keys also describe frames that exist. */
static const char *const pack_keys[] = {"name", "fps", "loop", "density"};

struct fxb_flag {
    const struct fxb_field *field;
    const struct own_flag *own;   /* or else: */
    const struct fxb_json **keys; /* the object that collects it */
};

/* "max_size" gives "max-size". */
static char *flag_name(struct fxb_arena *arena, const char *key)
{
    char *name = fxb_format(arena, "%s", key);
    for (char *underscore = name; (underscore = strchr(underscore, '_'));)
        *underscore = '-';
    return name;
}

static const char *value_word(struct fxb_arena *arena, const struct fxb_field *field)
{
    switch (field->type) {
    case FXB_FIELD_BOOL:
    case FXB_FIELD_CHOICE:
        return NULL;
    case FXB_FIELD_STRING:
        return "TEXT";
    case FXB_FIELD_JSON:
        return "VALUE";
    case FXB_FIELD_CHOICES:
        return "LIST";
    case FXB_FIELD_INTS:
    case FXB_FIELD_NUMBERS:
        if (field->type == FXB_FIELD_INTS && field->count == 2)
            return strcmp(field->key, "grid") == 0 ? "CxR" : "WxH";
        return fxb_format(arena, "%.*s", 2 * field->count - 1, "N,N,N,N");
    default:
        return "N";
    }
}

static const char *default_words(struct fxb_arena *arena, const struct fxb_field *field)
{
    if (field->def_doc || !field->def)
        return field->def_doc;
    char *words = fxb_format(arena, "%s", field->def), *end = words;
    for (const char *from = field->def; *from; from++)
        if (!strchr("[]\" ", *from))
            *end++ = *from;
    *end = '\0';
    return *words ? words : NULL;
}

static void add_flag(struct fxb_job *job, const char *group, struct fxb_flag flag)
{
    static const char *const truths[] = {"false", "true", NULL};
    const struct fxb_field *field = flag.field;
    int count = job->option_count;
    *FXB_APPEND(job->arena, job->flags, count) = flag;
    struct fxb_option *option = FXB_APPEND(job->arena, job->options, job->option_count);
    *option = (struct fxb_option){
        .name = flag_name(job->arena, field->key),
        .letter = (char)(flag.own ? flag.own->letter : 0),
        .value = flag.own ? flag.own->value : value_word(job->arena, field),
        .choices = field->type == FXB_FIELD_BOOL ? truths : field->choices,
        .def = default_words(job->arena, field),
        .group = group,
        .help = field->doc,
    };
    for (int i = 0; option->choices && option->choices[i]; i++)
        option->is_switch |= strcmp(option->choices[i], "true") == 0;
}

/* Parses one value, or with NULL the default, into the field's member of `out`. */
static bool parse_value(struct fxb_job *job, const struct fxb_field *field,
                        const struct fxb_json *value, void *out, struct fxb_error *err)
{
    const struct fxb_field table[] = {*field, {0}};
    return fxb_fields_parse(table, fxb_json_with(job->arena, NULL, field->key, value), out, err);
}

static bool takes_document_key(const struct fxb_job *job, const struct fxb_field *field)
{
    for (size_t i = 0; job->task == FXB_TASK_PACK && i < FXB_COUNT(pack_keys); i++)
        if (strcmp(field->key, pack_keys[i]) == 0)
            return true;
    return field->flag && job->task & OVERRIDES;
}

static bool takes_output_key(const struct fxb_job *job, const struct fxb_field *field)
{
    for (const char *const *key = fxb_preview_keys; job->task == FXB_TASK_PREVIEW && *key; key++)
        if (strcmp(field->key, *key) == 0)
            return true;
    return field->flag && job->task & (LOADS | PACK) &&
           !fxb_field_find(fxb_document_fields, field->key);
}

void fxb_job_add_options(struct fxb_job *job)
{
    job->request.at = NAN;
    for (const struct own_flag *own = own_flags; own < own_flags + FXB_COUNT(own_flags); own++) {
        struct fxb_error unused;
        parse_value(job, &own->field, NULL, &job->request, &unused);
        if (own->field.applies & job->task)
            add_flag(job, "Options", (struct fxb_flag){&own->field, own, NULL});
    }
    /* No device takes part, so there is no rounding to forgive. */
    if (job->task == FXB_TASK_PACK)
        job->request.tolerance = 0;
    const struct fxb_field *const tables[] = {fxb_override_fields, fxb_document_fields};
    for (size_t i = 0; i < FXB_COUNT(tables); i++)
        for (const struct fxb_field *field = tables[i]; field->key; field++)
            if (takes_document_key(job, field))
                add_flag(job, job->task == FXB_TASK_PACK ? "Animation keys" : "Document keys",
                         (struct fxb_flag){field, NULL, &job->document_keys});
    for (const struct fxb_field *field = fxb_output_fields; field->key; field++)
        if (takes_output_key(job, field))
            add_flag(job, "Output keys", (struct fxb_flag){field, NULL, &job->output_keys});
    int count = job->option_count;
    *FXB_APPEND(job->arena, job->options, count) = (struct fxb_option){0};
}

const struct fxb_option *fxb_job_options(const struct fxb_job *job)
{
    return job->options;
}

bool fxb_job_find_option(const struct fxb_job *job, const char *name, const struct fxb_option **out,
                         struct fxb_error *err)
{
    for (*out = job->options; (*out)->name; ++*out)
        if (strcmp((*out)->name, name) == 0)
            return true;
    struct fxb_suggestion suggestion = {.typed = name};
    for (const struct fxb_option *option = job->options; option->name; option++)
        fxb_suggestion_offer(&suggestion, option->name);
    fxb_error_set(err, FXB_BAD_INPUT, NULL, 0, "there is no option --%s", name);
    return suggestion.best[0] ? fxb_hint(err, "did you mean --%s?", suggestion.best)
                              : fxb_hint(err, "--help lists the options");
}

/* Two whole numbers with `separator` between them. */
static bool parse_pair(const char *text, char separator, int pair[2])
{
    for (int i = 0; i < 2; i++) {
        char *end;
        const int64_t number = strtoll(text, &end, 10);
        if (!isdigit((unsigned char)*text) || number > FXB_MAX_FRAMES ||
            *end != (i ? '\0' : separator))
            return false;
        pair[i] = (int)number;
        text = end + 1;
    }
    return true;
}

static bool set_own(struct fxb_job *job, const struct own_flag *own, const struct fxb_json *value,
                    struct fxb_error *err)
{
    const char *text = value->string, *flag = value->source->path;
    if (own->field.type == FXB_FIELD_STRING && !text[0])
        return fxb_reject(err, flag, "the value is empty");
    if (own->is_list) {
        struct fxb_words *list = (void *)((char *)&job->request + own->field.offset);
        *FXB_APPEND(job->arena, list->items, list->count) = text;
        return true;
    }
    if (!parse_value(job, &own->field, value, &job->request, err))
        return false;
    if (text && text == job->request.range &&
        (!parse_pair(text, '-', job->range) || job->range[0] > job->range[1]))
        return fxb_reject(err, flag, "expected the first and last frame, as in 0-29, not \"%s\"",
                          text);
    if (text && text == job->request.shard &&
        (!parse_pair(text, '/', job->shard) || job->shard[0] >= job->shard[1]))
        return fxb_reject(err, flag, "expected I/N with I from 0 to N - 1, as in 0/4, not \"%s\"",
                          text);
    return true;
}

static bool set_option(struct fxb_job *job, const char *name, const char *value,
                       struct fxb_error *err)
{
    const struct fxb_option *option;
    if (!fxb_job_find_option(job, name, &option, err))
        return false;
    const struct fxb_flag *flag = &job->flags[option - job->options];
    const struct fxb_json *json =
        fxb_field_argument(job->arena, flag->field, fxb_format(job->arena, "--%s", name),
                           flag->own && flag->own->is_path ? fxb_path_from_user(job->arena, value)
                                                           : fxb_format(job->arena, "%s", value));
    if (json->type == FXB_JSON_NULL)
        return fxb_json_reject(err, json, "expected a value, not null");
    if (!flag->own || !flag->own->is_incidental)
        job->options_hash = fxb_hash_text(value, fxb_hash_text(name, job->options_hash));
    if (flag->own)
        return set_own(job, flag->own, json, err);

    /* Checked here too, so that a bad value is reported once and not for each source. */
    struct fxb_field alone = *flag->field;
    alone.offset = 0;
    *flag->keys = fxb_json_with(job->arena, *flag->keys, alone.key, json);
    return parse_value(job, &alone, json, FXB_NEW(job->arena, double, alone.count + 1), err);
}

bool fxb_job_set(struct fxb_job *job, const char *name, const char *value, struct fxb_error *err)
{
    struct fxb_locale *callers = fxb_use_c_locale();
    const bool ok = set_option(job, name, value, err);
    fxb_use_locale(callers);
    return ok;
}

bool fxb_job_is_on(const struct fxb_job *job, const char *name)
{
    for (int i = 0; i < job->option_count; i++) {
        const struct fxb_flag *flag = &job->flags[i];
        if (flag->own && flag->field->type == FXB_FIELD_BOOL &&
            strcmp(job->options[i].name, name) == 0)
            return *((const bool *)((const char *)&job->request + flag->field->offset));
    }
    return false;
}

int fxb_job_threads(const struct fxb_job *job)
{
    return job->request.jobs ? job->request.jobs : fxb_usable_cores();
}
