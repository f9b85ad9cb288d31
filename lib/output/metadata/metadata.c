#include "output/metadata/metadata.h"

#include "output/atlas/files.h"
#include "output/metadata/godot/imports.h"
#include "output/metadata/unity/unity.h"
#include "json/json.h"

#include <string.h>

const struct fxb_meta_format *const fxb_meta_formats[] = {
    [FXB_META_JSON] = &fxb_meta_json,
    [FXB_META_PHASER] = &fxb_meta_phaser,
    [FXB_META_ASEPRITE] = &fxb_meta_aseprite,
    [FXB_META_GODOT] = &fxb_meta_godot,
    [FXB_META_LIBGDX] = &fxb_meta_libgdx,
    [FXB_META_STARLING] = &fxb_meta_starling,
    [FXB_META_CSS] = &fxb_meta_css,
    [FXB_META_C] = &fxb_meta_c,
    [FXB_META_SPINE] = &fxb_meta_spine,
    [FXB_META_UNREAL] = &fxb_meta_unreal,
    [FXB_META_COCOS] = &fxb_meta_cocos,
    [FXB_META_COUNT] = &fxb_meta_godot_table,
    &fxb_meta_godot_shader_3d,
    &fxb_meta_godot_material_3d,
    &fxb_meta_godot_shader_2d,
    &fxb_meta_godot_material_2d,
    &fxb_meta_godot_sprite_3d,
    &fxb_meta_spine_skeleton,
};

bool fxb_meta_is_wanted(const struct fxb_sheet *sheet, int index)
{
    return index < FXB_META_COUNT ? sheet->output->meta >> index & 1
                                  : fxb_meta_formats[index]->is_needed(sheet);
}

/* NULL unless the output asks for that format, and the format has a file for that page. */
static const struct fxb_meta_format *wanted(const struct fxb_sheet *sheet, int index, int page)
{
    const bool is_asked = fxb_meta_is_wanted(sheet, index);
    return is_asked && (page == 0 || fxb_meta_formats[index]->is_per_page) ? fxb_meta_formats[index]
                                                                           : NULL;
}

static const char *path_of(const struct fxb_sheet *sheet, const struct fxb_meta_format *format,
                           int page)
{
    return fxb_sheet_path(sheet, fxb_sheet_file(sheet, page, format->ending));
}

bool fxb_meta_check_names(const struct fxb_sheet *sheet, const char *path,
                          const char *(*broken_rule)(const char *name), struct fxb_error *err)
{
    for (int i = -1; i < sheet->clip_count; i++) {
        const char *name = i < 0 ? fxb_sheet_image(sheet, 0) : sheet->clips[i].name;
        const char *rule = !fxb_is_utf8(name) ? "use one that is UTF-8"
                           : broken_rule      ? broken_rule(name)
                                              : NULL;
        if (rule)
            return fxb_reject(err, path, "cannot hold the name \"%s\"", name) ||
                   fxb_hint(err, "%s", rule);
    }
    return true;
}

bool fxb_meta_check_image(const struct fxb_sheet *sheet, const char *engine, struct fxb_error *err)
{
    const char *path = sheet->output->path;
    return fxb_path_ends_with(path, ".png") || fxb_path_ends_with(path, ".tga") ||
           fxb_path_ends_with(path, ".exr") ||
           fxb_reject(err, path, "%s cannot make sprites of a %s file", engine,
                      fxb_path_extension(path)) ||
           fxb_hint(err, "write a .png, which it compresses by itself");
}

bool fxb_meta_drops_durations(const struct fxb_output *output)
{
    const unsigned untimed = 1U << FXB_META_LIBGDX | 1U << FXB_META_STARLING |
                             1U << FXB_META_UNREAL | 1U << FXB_META_COCOS |
                             1U << FXB_META_GAMEMAKER;
    return output->meta && !(output->meta & ~untimed);
}

bool fxb_meta_check(const struct fxb_sheet *sheet, struct fxb_error *err)
{
    for (int i = 0; i < FXB_META_FILE_COUNT; i++) {
        const struct fxb_meta_format *format = wanted(sheet, i, 0);
        if (format && ((format->check && !format->check(sheet, err)) ||
                       !fxb_meta_check_names(sheet, path_of(sheet, format, 0),
                                             format->broken_name_rule, err)))
            return false;
    }
    return true;
}

void fxb_meta_xml(const char *before, const char *name, const char *after, struct fxb_buffer *text)
{
    fxb_buffer_text(text, before);
    for (const char *c = name; *c; c++) {
        if (strchr("\"&<>\t\n\r", *c))
            fxb_buffer_printf(text, "&#%d;", *c);
        else if ((unsigned char)*c < ' ')
            fxb_buffer_text(text, "&#xFFFD;"); /* XML has no way to write the other controls */
        else
            fxb_buffer_add(text, c, 1);
    }
    fxb_buffer_text(text, after);
}

static void add_provenance(const struct fxb_sheet *sheet, const struct fxb_meta_format *format,
                           int page, struct fxb_buffer *text)
{
    const char *rest = strchr(text->data, '\n') + 1;
    struct fxb_buffer marked = {0};
    fxb_buffer_add(&marked, text->data, (size_t)(rest - text->data));
    fxb_buffer_text(&marked, format->before_record);
    const size_t offset = marked.size;
    fxb_buffer_printf(&marked, "%*s%s\n%s", FXB_PROVENANCE_SIZE, "", format->after_record, rest);
    fxb_provenance_write(fxb_sheet_provenance(sheet, fxb_sheet_file(sheet, page, format->ending)),
                         &marked, offset);
    fxb_buffer_free(text);
    *text = marked;
}

bool fxb_meta_write(const struct fxb_sheet *sheet, struct fxb_sink *sink, struct fxb_error *err)
{
    struct fxb_buffer text = {0};
    /* Again, now that the pages are known. */
    bool ok = fxb_meta_check(sheet, err);
    for (int i = 0; i < FXB_META_FILE_COUNT; i++) {
        const struct fxb_meta_format *format = fxb_meta_formats[i];
        for (int page = 0; ok && page < sheet->page_count && wanted(sheet, i, page); page++) {
            fxb_buffer_resize(&text, 0);
            format->print(sheet, page, &text);
            if (page > 0 || format->is_needed) /* a format's first file is never removed */
                add_provenance(sheet, format, page, &text);
            ok = fxb_transaction_write(sink->transaction, path_of(sheet, format, page), text.data,
                                       text.size, err);
        }
    }
    fxb_buffer_free(&text);
    return ok && fxb_godot_write_imports(sheet, sink, err) && fxb_unity_write(sheet, sink, err);
}
