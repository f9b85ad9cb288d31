/* reference write|check|gallery, run in docs/.
 *
 * Makes the pages that follow from the field tables and the manifests, or checks that those on disk
 * are the same. `gallery` prints how docs/gallery-pictures is to bake each preset.
 */
#include "anim/parse.h"
#include "doc/document.h"
#include "effect/manifest.h"
#include "gallery.h"
#include "import/import.h"
#include "output/options.h"
#include "page.h"
#include "params/describe.h"

#include <string.h>

static void say_cell(const char *text, bool is_code)
{
    const char *quote = is_code && text && *text ? "`" : "";
    say(" %s", quote);
    for (; text && *text; text++)
        say("%s%c", *text == '|' || (!is_code && strchr("<*", *text)) ? "\\" : "", *text);
    say("%s |", quote);
}

static void say_buffer(struct fxb_buffer *text, bool is_code)
{
    say_cell(fxb_buffer_finish(text, load.arena), is_code);
}

static void describe_field(const struct fxb_field *field, struct fxb_buffer *text)
{
    static const char *const types[] = {
        [FXB_FIELD_BOOL] = "bool",     [FXB_FIELD_INT] = "integer",
        [FXB_FIELD_NUMBER] = "number", [FXB_FIELD_STRING] = "string",
        [FXB_FIELD_RATE] = "rate",     [FXB_FIELD_JSON] = "",
        [FXB_FIELD_INTS] = "integers", [FXB_FIELD_NUMBERS] = "numbers",
        [FXB_FIELD_CHOICE] = "",       [FXB_FIELD_CHOICES] = "any of "};
    if (field->count)
        fxb_buffer_printf(text, "%d ", field->count);
    fxb_buffer_text(text, field->schema ? field->schema : types[field->type]);
    for (int i = 0; field->choices && field->choices[i]; i++)
        fxb_buffer_printf(text, "%s%s", i ? ", " : "", field->choices[i]);
    fxb_range_describe(field->min, field->max, text);
}

static void say_fields(const char *title, const struct fxb_field *fields)
{
    const bool is_output = fields == fxb_output_fields;
    say("\n## %s\n\n| Key | Takes | Default | Meaning |%s\n|---|---|---|---|%s\n", title,
        is_output ? " Applies to |" : "", is_output ? "---|" : "");
    for (struct fxb_buffer text = {0}; fields->key; fields++) {
        say("|");
        say_cell(fields->key, true);
        describe_field(fields, &text);
        say_buffer(&text, false);
        say_cell(fields->required ? "required"
                 : fields->def    ? fields->def
                                  : fields->def_doc,
                 fields->def != NULL);
        say_cell(fields->doc, false);
        if (is_output) {
            fxb_output_describe_applies(fields->applies, &text);
            say_buffer(&text, false);
        }
        say("\n");
    }
}

static void say_params(const struct fxb_signature *signature, const char *prefix)
{
    struct fxb_buffer text = {0};
    for (int i = 0; i < signature->param_count; i++) {
        const struct fxb_param *param = &signature->params[i];
        say("|");
        say_cell(fxb_format(load.arena, "%s%s", prefix, param->name), true);
        fxb_param_describe(param, &text);
        say_buffer(&text, false);
        if (param->def)
            fxb_json_print(param->def, &text);
        fxb_buffer_text(&text, param->required ? "required" : "");
        say_buffer(&text, param->def != NULL);
        say_cell(param->help, false);
        say("\n");
        if (param->record)
            say_params(param->record, fxb_format(load.arena, "%s%s[].", prefix, param->name));
    }
}

static void say_effects(void)
{
    for (const char *const *name = fxb_effect_names(load.arena); *name; name++)
        say("[%s](#%s)%s\n", *name, *name, name[1] ? "," : "");
    say("\nThe pictures come from [examples.json](examples.json).\n");
    for (const char *const *name = fxb_effect_names(load.arena); *name; name++) {
        const struct fxb_effect *effect;
        struct fxb_error err;
        need(fxb_effect_load(&load, *name, &effect, &err), &err);
        say("\n## %s\n\n%s%s\n\n", *name, effect->is_filter ? "A filter. " : "",
            effect->description);
        say_picture(*name, fxb_format(load.arena, "images/effects/%s.png", *name), "../");
        say("\n| Parameter | Takes | Default | Meaning |\n|---|---|---|---|\n");
        say_params(&effect->signature, "");
    }
}

static void say_options(void)
{
    struct fxb_job *job = fxb_job_create(FXB_TASK_BAKE);
    say("\n| Option | Default | Meaning |\n|---|---|---|\n");
    for (const struct fxb_option *option = fxb_job_options(job); option->name; option++) {
        if (strcmp(option->group, "Options") != 0)
            continue;
        say("|");
        say_cell(fxb_format(load.arena, "%s--%s%s%s",
                            option->letter ? fxb_format(load.arena, "-%c, ", option->letter) : "",
                            option->name, option->value ? " " : "",
                            option->value ? option->value : ""),
                 true);
        say_cell(option->def, false);
        say_cell(option->help, false);
        say("\n");
    }
    fxb_job_free(job);
}

static void make_pages(void)
{
    begin_page("Keys of a document");
    say("[Documents](../documents.md) explains them. A plain key of the document or of an output "
        "is also a\n"
        "flag: `max_size` is `--max-size`.\n");
    say_fields("Document", fxb_document_fields);
    say_fields("Layer", fxb_layer_fields);
    say_fields("Keyframe", fxb_key_fields);
    say_fields("Sweep", fxb_sweep_fields);
    say_fields("Output", fxb_output_fields);
    end_page("reference/document.md");

    begin_page("Keys of a manifest");
    say("[Writing an effect](../writing-effects.md) explains them.\n");
    say_fields("Manifest", fxb_manifest_fields);
    say_fields("Parameter", fxb_param_fields);
    say_fields("Derived uniform", fxb_derived_fields);
    say_fields("Target", fxb_target_fields);
    say_fields("Volume", fxb_volume_fields);
    say_fields("Buffer", fxb_buffer_fields);
    say_fields("State", fxb_stepping_fields);
    say_fields("Pass", fxb_pass_fields);
    say_fields("Check", fxb_check_fields);
    end_page("reference/manifest.md");

    begin_page("Options of bake");
    say("[The command line](../command-line.md) explains them. [The keys](document.md) are flags "
        "too, and\n"
        "`fxbake COMMAND --help` lists what each command takes.\n");
    say_options();
    end_page("reference/options.md");

    begin_page("Effects");
    say_effects();
    end_page("reference/effects.md");

    begin_page("Gallery");
    say_gallery();
    end_page("gallery.md");
}

int main(int argc, char **argv)
{
    load.arena = fxb_arena_create();
    is_checking = argc < 2 || strcmp(argv[1], "write") != 0;
    if (argc > 1 && strcmp(argv[1], "gallery") == 0)
        print_gallery_bakes();
    else
        make_pages();
    fxb_arena_free(load.arena);
    return is_stale;
}
