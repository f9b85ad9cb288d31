#include "image/profile.h"
#include "image/reader.h"

#include <libexif/exif-data.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jerror.h>
#include <jpeglib.h>

enum {
    MOST_PIXELS_A_BYTE = 8 * 64, /* a block of 64 takes a bit at least */
    MOST_SCANS = 500,            /* each goes over the whole picture */
};

struct jpeg {
    struct jpeg_decompress_struct file;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf failure;
    struct fxb_bytes inks; /* the profile of a CMYK file */
};

static bool is_jpeg(struct fxb_bytes file)
{
    return fxb_bytes_hold(file, 0, "\xFF\xD8\xFF", 3);
}

/* libexif would skip an entry that it has no room for. */
static void *exif_allocate(ExifLong size)
{
    return fxb_alloc(1, size);
}

static void *exif_reallocate(void *memory, ExifLong size)
{
    return fxb_realloc(memory, 1, size);
}

/* From 1, which is upright, to 8. */
static int exif_orientation(const uint8_t *bytes, size_t size)
{
    ExifMem *allocator = exif_mem_new(exif_allocate, exif_reallocate, free);
    ExifData *exif = exif_data_new_mem(allocator);
    exif_mem_unref(allocator);
    exif_data_load_data(exif, bytes, (unsigned)size);
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    const int orientation = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2
                                ? exif_get_short(entry->data, exif_data_get_byte_order(exif))
                                : 1;
    exif_data_unref(exif);
    return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

static void give_up(j_common_ptr file)
{
    longjmp(((struct jpeg *)file)->failure, 1);
}

/* libjpeg only warns where it makes up pixels. */
static void heed_warning(j_common_ptr file, int level)
{
    const int code = file->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        give_up(file);
}

static void count_scans(j_common_ptr file)
{
    if (((j_decompress_ptr)file)->input_scan_number > MOST_SCANS)
        ERREXIT(file, JERR_BAD_PROGRESSION);
}

static bool reject(const struct fxb_image_reader *reader, struct fxb_error *err)
{
    struct jpeg *jpeg = reader->state;
    char cause[JMSG_LENGTH_MAX];
    if (jpeg->errors.msg_code == JERR_OUT_OF_MEMORY)
        fxb_fatal("out of memory");
    jpeg->errors.format_message((j_common_ptr)&jpeg->file, cause);
    return fxb_image_reader_reject(reader, cause, err);
}

static void read_header(const struct fxb_image_reader *reader)
{
    struct jpeg *jpeg = reader->state;
    jpeg_abort_decompress(&jpeg->file);
    jpeg_mem_src(&jpeg->file, (const uint8_t *)reader->file.data, (uint32_t)reader->file.size);
    jpeg_read_header(&jpeg->file, TRUE);
}

static bool has_inks(const struct jpeg *jpeg)
{
    return jpeg->file.out_color_space == JCS_CMYK;
}

static void destroy(void *file)
{
    jpeg_destroy_decompress(file);
}

static bool open_jpeg(struct fxb_image_reader *reader, struct fxb_error *err)
{
    struct jpeg *jpeg = reader->state = FXB_NEW(reader->arena, struct jpeg, 1);
    jpeg->file.err = jpeg_std_error(&jpeg->errors);
    jpeg->errors.error_exit = give_up;
    jpeg->errors.emit_message = heed_warning;
    fxb_arena_defer(reader->arena, destroy, &jpeg->file);
    if (setjmp(jpeg->failure))
        return reject(reader, err);
    jpeg_create_decompress(&jpeg->file);
    jpeg->progress.progress_monitor = count_scans;
    jpeg->file.progress = &jpeg->progress;
    jpeg_save_markers(&jpeg->file, JPEG_APP0 + 2, UINT16_MAX);
    read_header(reader);
    JOCTET *profile;
    unsigned size;
    if (jpeg_read_icc_profile(&jpeg->file, &profile, &size)) {
        fxb_arena_defer(reader->arena, free, profile);
        *(has_inks(jpeg) ? &jpeg->inks : &reader->profile) =
            (struct fxb_bytes){(char *)profile, size};
    }
    reader->orientation = exif_orientation((const uint8_t *)reader->file.data, reader->file.size);
    reader->is_opaque = true;
    const uint32_t width = jpeg->file.image_width, height = jpeg->file.image_height;
    return fxb_image_reader_accept(reader, width, height,
                                   (size_t)width * height / MOST_PIXELS_A_BYTE <= reader->file.size,
                                   err);
}

static bool read_jpeg(struct fxb_image_reader *reader, int index, uint8_t **pixels,
                      struct fxb_error *err)
{
    (void)index;
    struct jpeg *jpeg = reader->state;
    struct jpeg_decompress_struct *file = &jpeg->file;
    const size_t size = fxb_image_bytes(&reader->image);
    *pixels = fxb_alloc(size, 1);
    if (setjmp(jpeg->failure))
        return reject(reader, err);
    read_header(reader);
    file->out_color_space = has_inks(jpeg) ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(file);
    while (file->output_scanline < file->output_height)
        jpeg_read_scanlines(
            file, &(JSAMPROW){*pixels + 4 * (size_t)file->output_scanline * file->output_width}, 1);
    const bool holds_ink = has_inks(jpeg) && !file->saw_Adobe_marker;
    jpeg_finish_decompress(file);
    /* Adobe's files hold the paper that is left, and others the ink. */
    for (size_t i = 0; holds_ink && i < size; i++)
        (*pixels)[i] ^= 255;
    if (has_inks(jpeg))
        fxb_inks_to_srgb(jpeg->inks, *pixels, size / 4);
    return true;
}

const struct fxb_image_format fxb_jpeg_format = {"JPEG", is_jpeg, open_jpeg, .read = read_jpeg};
