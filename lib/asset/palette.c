#include "asset/palette.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/path.h"
#include "image/convert.h"
#include "image/reader.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { RIFF_COUNT = 22, RIFF_COLORS = 24 };

static bool is_text_path(const char *path)
{
    return fxb_path_ends_with(path, ".gpl") || fxb_path_ends_with(path, ".hex") ||
           fxb_path_ends_with(path, ".pal");
}

bool fxb_is_palette_path(const char *path)
{
    return is_text_path(path) || fxb_path_ends_with(path, ".png") ||
           fxb_path_ends_with(path, ".tga");
}

static bool add_color(struct fxb_swatches *swatches, const uint8_t color[4], const char *path,
                      struct fxb_error *err)
{
    if (swatches->count == FXB_MAX_SWATCHES)
        return fxb_reject(err, path, "the palette has more than the limit of %d colours",
                          FXB_MAX_SWATCHES);
    memcpy(swatches->colors[swatches->count++], color, 4);
    return true;
}

/* Each colour once, in reading order. */
static bool read_image(const struct fxb_source *file, struct fxb_swatches *swatches,
                       struct fxb_error *err)
{
    struct fxb_image image;
    if (!fxb_image_decode(file->path, fxb_source_bytes(file), &image, err))
        return false;
    fxb_image_narrow(&image);
    bool ok = true;
    for (size_t at = 0; ok && at < 4 * (size_t)image.width * (size_t)image.height; at += 4) {
        const uint8_t *pixel = image.pixels + at;
        int known = swatches->count;
        while (pixel[3] && known && memcmp(swatches->colors[known - 1], pixel, 4) != 0)
            known--;
        ok = known || !pixel[3] || add_color(swatches, pixel, file->path, err);
    }
    free((void *)image.pixels);
    return ok;
}

/* An entry's fourth byte holds flags, and no alpha. */
static bool read_riff(const struct fxb_source *file, struct fxb_swatches *swatches,
                      struct fxb_error *err)
{
    const uint8_t *bytes = (const uint8_t *)file->bytes;
    const size_t count =
        file->size < RIFF_COLORS ? 0 : bytes[RIFF_COUNT] | (size_t)bytes[RIFF_COUNT + 1] << 8;
    if (!fxb_bytes_hold((struct fxb_bytes){file->bytes, file->size}, 8, "PAL data", 8) ||
        file->size < RIFF_COLORS + 4 * count)
        return fxb_reject(err, file->path, "the RIFF palette is damaged or cut short");
    for (const uint8_t *entry = bytes + RIFF_COLORS; entry < bytes + RIFF_COLORS + 4 * count;
         entry += 4)
        if (!add_color(swatches, (uint8_t[]){entry[0], entry[1], entry[2], UINT8_MAX}, file->path,
                       err))
            return false;
    return true;
}

/* RRGGBB or RRGGBBAA. */
static bool parse_hex(const char *line, uint8_t color[4])
{
    line += line[0] == '#';
    const size_t digits = strspn(line, "0123456789abcdefABCDEF");
    if ((digits != 6 && digits != 8) || line[digits + strspn(line + digits, " \t")])
        return false;
    const uint64_t number = strtoull(line, NULL, 16);
    for (size_t c = 0; c < digits / 2; c++)
        color[c] = (uint8_t)(number >> 4 * (digits - 2 * c - 2));
    return true;
}

/* From `least` to `most` numbers. A name may follow, and that may be a number too. */
static bool parse_decimal(const char *line, int least, int most, uint8_t color[4])
{
    int count = 0;
    for (char *end; count < most && isdigit((unsigned char)*line);
         line = end + strspn(end, " \t")) {
        const int64_t number = strtoll(line, &end, 10);
        if (number > UINT8_MAX || (*end && !isspace((unsigned char)*end)))
            return false;
        color[count++] = (uint8_t)number;
    }
    return count >= least;
}

static bool starts_with(const char *line, const char *start)
{
    return strncmp(line, start, strlen(start)) == 0;
}

static bool read_text(struct fxb_arena *arena, const struct fxb_source *file,
                      struct fxb_swatches *swatches, struct fxb_error *err)
{
    const bool is_gimp = starts_with(file->bytes, "GIMP Palette"),
               is_jasc = starts_with(file->bytes, "JASC-PAL");
    if (!is_gimp && !is_jasc && !fxb_path_ends_with(file->path, ".hex"))
        return fxb_reject_line(err, file->path, 1, "expected \"GIMP Palette\" or \"JASC-PAL\"");
    /* JASC's has its version and its count next. */
    const int header = is_jasc ? 3 : is_gimp;
    /* Aseprite adds alpha to both formats. */
    int channels = is_jasc ? 4 : 3;
    char *rest = fxb_arena_copy(arena, file->bytes, file->size);
    const char *line;
    for (int number = 1; (line = strsep(&rest, "\n")); number++) {
        line += strspn(line, " \t");
        channels = starts_with(line, "Channels: RGBA") ? 4 : channels;
        const bool is_note =
            is_gimp && (line[0] == '#' || starts_with(line, "Name:") ||
                        starts_with(line, "Columns:") || starts_with(line, "Channels:"));
        if (number <= header || !line[0] || is_note)
            continue;
        uint8_t color[4] = {[3] = UINT8_MAX};
        if (!(header ? parse_decimal(line, 3, channels, color) : parse_hex(line, color)))
            return fxb_reject_line(err, file->path, number, "expected %s",
                                   header ? "red, green and blue from 0 to 255"
                                          : "a colour such as ff8800");
        if (!add_color(swatches, color, file->path, err))
            return false;
    }
    return true;
}

bool fxb_palette_load(struct fxb_load *load, const char *path, const struct fxb_swatches **out,
                      struct fxb_error *err)
{
    const char *key = fxb_format(load->arena, "palette %s", path);
    if ((*out = fxb_map_get(&load->made, key)))
        return true;
    struct fxb_swatches *swatches = FXB_NEW(load->arena, struct fxb_swatches, 1);
    const struct fxb_source *file;
    if (!fxb_load_file(load, path, FXB_MAX_TEXT_BYTES, &file, err))
        return false;
    if (!is_text_path(path)                ? !read_image(file, swatches, err)
        : starts_with(file->bytes, "RIFF") ? !read_riff(file, swatches, err)
                                           : !fxb_load_text(load, path, &file, err) ||
                                                 !read_text(load->arena, file, swatches, err))
        return false;
    if (!swatches->count)
        return fxb_reject(err, path, "the palette has no colours");
    fxb_map_put(&load->made, load->arena, key, swatches);
    *out = swatches;
    return true;
}
