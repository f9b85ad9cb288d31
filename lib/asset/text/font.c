#include "asset/text/font.h"

#include "asset/budget.h"
#include "base/integer.h"
#include "base/path.h"

#include <hb-ft.h>
#include <math.h>
#include <string.h>

#include FT_TRUETYPE_TABLES_H

static void release(void *object)
{
    struct fxb_font *font = object;
    hb_font_destroy(font->shaper);
    FT_Done_FreeType(font->library);
}

FT_GlyphSlot fxb_font_glyph(const struct fxb_font *font, uint32_t glyph, int pixels)
{
    FT_Face face = font->face;
    const FT_Int32 flags = pixels ? FT_LOAD_TARGET_MONO | FT_LOAD_NO_BITMAP : FT_LOAD_NO_SCALE;
    FT_Error error = pixels && face->size->metrics.y_ppem != pixels
                         ? FT_Set_Pixel_Sizes(face, 0, (FT_UInt)pixels)
                         : 0;
    if (!error)
        error = FT_Load_Glyph(face, glyph, flags);
    if (error == FT_Err_Out_Of_Memory)
        fxb_fatal("out of memory");
    return !error && face->glyph->format == FT_GLYPH_FORMAT_OUTLINE ? face->glyph : NULL;
}

static double widest_digit(const struct fxb_font *font)
{
    const hb_feature_t features[] = {{HB_TAG('t', 'n', 'u', 'm'), 1, 0, HB_FEATURE_GLOBAL_END},
                                     {HB_TAG('k', 'e', 'r', 'n'), 0, 0, HB_FEATURE_GLOBAL_END}};
    hb_buffer_t *buffer = hb_buffer_create();
    hb_buffer_add_utf8(buffer, "0123456789", -1, 0, -1);
    hb_buffer_set_direction(buffer, HB_DIRECTION_LTR);
    hb_shape(font->shaper, buffer, features, FXB_COUNT(features));
    unsigned count;
    const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(buffer, &count);
    hb_position_t widest = 0;
    for (unsigned i = 0; i < count; i++)
        widest = MAX(widest, positions[i].x_advance);
    hb_buffer_destroy(buffer);
    return widest * font->unit;
}

static void measure(struct fxb_font *font)
{
    FT_Face face = font->face;
    font->unit = 1.0 / face->units_per_EM;
    font->ascent = face->ascender > 0 ? face->ascender * font->unit : 0.8;
    font->descent = fabs(face->descender * font->unit);
    font->line_height = fmax(face->height * font->unit, font->ascent + font->descent);
    /* Many fonts do not state it. */
    const FT_UInt capital = FT_Get_Char_Index(face, 'H');
    FT_GlyphSlot slot = capital ? fxb_font_glyph(font, capital, 0) : NULL;
    font->cap_height = slot && slot->metrics.horiBearingY > 0
                           ? (double)slot->metrics.horiBearingY * font->unit
                           : font->ascent;
    font->digit_width = widest_digit(font);
}

/* FreeType unpacks a WOFF file whole, to the size that its header gives. */
static size_t unpacked_size(const struct fxb_source *file)
{
    enum { SIZE_OFFSET = 16 };
    uint32_t size = 0;
    if (file->size >= SIZE_OFFSET + sizeof size && strncmp(file->bytes, "wOF", 3) == 0)
        memcpy(&size, file->bytes + SIZE_OFFSET, sizeof size);
    return fxb_big_32(size);
}

static bool has_colors(FT_Face face)
{
    static const char *const tags[] = {"COLR", "SVG ", "CBDT", "sbix"};
    for (size_t i = 0; i < FXB_COUNT(tags); i++) {
        FT_ULong size = 0;
        if (!FT_Load_Sfnt_Table(face, hb_tag_from_string(tags[i], 4), 0, NULL, &size))
            return true;
    }
    return false;
}

static bool open_face(struct fxb_arena *arena, struct fxb_font *font, const struct fxb_source *file,
                      struct fxb_error *err)
{
    if (FT_Init_FreeType(&font->library))
        return fxb_fail(err, file->path, "FreeType did not start");
    fxb_arena_defer(arena, release, font);
    if (FT_New_Memory_Face(font->library, (const FT_Byte *)file->bytes, (FT_Long)file->size, 0,
                           &font->face) ||
        !FT_IS_SFNT(font->face))
        return fxb_reject(err, file->path, "this is not a whole TrueType, OpenType or WOFF font");
    if (!FT_IS_SCALABLE(font->face) || !font->face->units_per_EM)
        return fxb_reject(err, file->path, "this font has only bitmaps, and text needs outlines");
    hb_face_t *face = hb_ft_face_create(font->face, NULL);
    font->shaper = hb_font_create(face);
    hb_face_destroy(face);
    font->has_colors = has_colors(font->face);
    measure(font);
    return true;
}

bool fxb_font_load(struct fxb_load *load, const char *path, const struct fxb_font **out,
                   struct fxb_error *err)
{
    const char *key = fxb_format(load->arena, "font:%s", path);
    const struct fxb_source *file;
    *out = fxb_map_get(&load->made, key);
    if (*out)
        return true;
    if (!fxb_asset_read(load, path, &file, err) ||
        !fxb_asset_reserve(load, path, unpacked_size(file), err))
        return false;
    struct fxb_font *font = FXB_NEW(load->arena, struct fxb_font, 1);
    font->name = fxb_path_is_builtin(path) ? "the built-in font" : file->path;
    font->hash = file->hash;
    fxb_allocations_watch();
    const bool ok = open_face(load->arena, font, file, err);
    fxb_allocations_check();
    if (!ok)
        return false;
    fxb_map_put(&load->made, load->arena, key, font);
    *out = font;
    return true;
}
