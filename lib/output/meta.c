#include "output/meta.h"

#include "base/limits.h"
#include "value/json.h"

#include <string.h>

static const struct fxb_meta_format *const formats[] = {
    [FXB_META_JSON] = &fxb_meta_json,         [FXB_META_PHASER] = &fxb_meta_phaser,
    [FXB_META_ASEPRITE] = &fxb_meta_aseprite, [FXB_META_GODOT] = &fxb_meta_godot,
    [FXB_META_LIBGDX] = &fxb_meta_libgdx,     [FXB_META_STARLING] = &fxb_meta_starling,
    [FXB_META_CSS] = &fxb_meta_css,           [FXB_META_C] = &fxb_meta_c,
};

/* NULL unless the output asks for that format, and the format has a file for that page. */
static const struct fxb_meta_format *wanted(const struct fxb_sheet *sheet, size_t index, int page)
{
    const bool is_asked = sheet->output->meta >> index & 1;
    return is_asked && (page == 0 || formats[index]->is_per_page) ? formats[index] : NULL;
}

static const char *path_of(const struct fxb_sheet *sheet, const struct fxb_meta_format *format,
                           int page)
{
    return fxb_sheet_path(sheet, fxb_sheet_file(sheet, page, format->ending));
}

static bool check_name(const struct fxb_sheet *sheet, const struct fxb_meta_format *format,
                       const char *name, struct fxb_error *err)
{
    const char *rule = NULL;
    if (!fxb_is_utf8(name))
        rule = "use one that is UTF-8";
    else if (format->broken_name_rule)
        rule = format->broken_name_rule(name);
    return !rule ||
           fxb_reject(err, path_of(sheet, format, 0), "cannot hold the name \"%s\"", name) ||
           fxb_hint(err, "%s", rule);
}

bool fxb_meta_check(const struct fxb_sheet *sheet, struct fxb_error *err)
{
    for (size_t i = 0; i < FXB_COUNT(formats); i++) {
        const struct fxb_meta_format *format = wanted(sheet, i, 0);
        if (!format)
            continue;
        if ((format->check && !format->check(sheet, err)) ||
            !check_name(sheet, format, fxb_sheet_image(sheet, 0), err))
            return false;
        for (int reel = 0; reel < sheet->reel_count; reel++)
            if (!check_name(sheet, format, sheet->reels[reel].name, err))
                return false;
    }
    return true;
}

bool fxb_meta_claim(const struct fxb_sheet *sheet, int page, struct fxb_stage *stage,
                    const char *within, struct fxb_error *err)
{
    for (size_t i = 0; i < FXB_COUNT(formats); i++) {
        const struct fxb_meta_format *format = wanted(sheet, i, page);
        if (format && !fxb_stage_claim(stage, path_of(sheet, format, page), within, err))
            return false;
    }
    return true;
}

bool fxb_meta_write(const struct fxb_sheet *sheet, struct fxb_stage *stage, struct fxb_error *err)
{
    struct fxb_buffer text = {0};
    bool ok = true;
    for (size_t i = 0; i < FXB_COUNT(formats); i++)
        for (int page = 0; ok && page < sheet->page_count && wanted(sheet, i, page); page++) {
            fxb_buffer_resize(&text, 0);
            formats[i]->print(sheet, page, &text);
            ok =
                fxb_stage_write(stage, path_of(sheet, formats[i], page), text.data, text.size, err);
        }
    fxb_buffer_free(&text);
    return ok;
}

/* Old metadata, read from its start to its end, since it lists the pages in order. */
struct listing {
    const struct fxb_meta_format *format;
    const char *at, *end;
};

/* What is missing or unreadable lists nothing. */
static struct listing read_listing(const struct fxb_sheet *sheet,
                                   const struct fxb_meta_format *format, int page,
                                   struct fxb_load *load)
{
    struct fxb_error ignored;
    const struct fxb_source *old;
    if (!fxb_load_file(load, path_of(sheet, format, page), FXB_MAX_ASSET_BYTES, &old, &ignored))
        return (struct listing){.format = format};
    return (struct listing){format, old->bytes, old->bytes + old->size};
}

/* The old file is only searched for names that we would give this sheet's pages, and never supplies
 * a path, so whatever it holds, no other file can be removed. */
static bool retire_if_listed(const struct fxb_sheet *sheet, struct listing *old, const char *name,
                             struct fxb_stage *stage)
{
    struct fxb_buffer quoted = {0};
    old->format->quote(name, &quoted);
    const char *found =
        old->at ? memmem(old->at, (size_t)(old->end - old->at), quoted.data, quoted.size) : NULL;
    fxb_buffer_free(&quoted);
    if (found) {
        old->at = found;
        fxb_stage_retire(stage, fxb_sheet_path(sheet, name));
    }
    return found != NULL;
}

static void retire_pages(const struct fxb_sheet *sheet, const struct fxb_meta_format *format,
                         struct fxb_stage *stage)
{
    /* A load of its own, because these files are no inputs of the bake. */
    struct fxb_load load = {.arena = fxb_arena_create()};
    struct listing first = read_listing(sheet, format, 0, &load), other;
    bool has_normals = true;
    for (int page = 0;; page++) {
        struct listing *old = &first;
        if (page > 0 && format->is_per_page) {
            if (!retire_if_listed(sheet, old, fxb_sheet_file(sheet, page, format->ending), stage))
                break;
            other = read_listing(sheet, format, page, &load);
            old = &other;
        }
        const bool is_listed = retire_if_listed(sheet, old, fxb_sheet_image(sheet, page), stage);
        if (!is_listed && !format->is_per_page)
            break;
        if (is_listed && has_normals)
            has_normals = retire_if_listed(sheet, old, fxb_sheet_normal_image(sheet, page), stage);
    }
    fxb_arena_free(load.arena);
}

void fxb_meta_retire(const struct fxb_sheet *sheet, struct fxb_stage *stage)
{
    for (size_t i = 0; i < FXB_COUNT(formats); i++)
        if (wanted(sheet, i, 0))
            retire_pages(sheet, formats[i], stage);
}
