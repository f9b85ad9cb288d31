#include "targets.h"

#include "asset/flipbook.h"
#include "asset/image_store.h"
#include "asset/model/reader/import.h"
#include "asset/svg_images.h"
#include "base/file.h"
#include "base/limits.h"
#include "doc/document.h"
#include "image/picture.h"
#include "image/reader.h"
#include "output/metadata/metadata.h"
#include "output/metadata/places.h"
#include "output/metadata/unity/unity.h"
#include "pipeline/incremental/depfile.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Validating and cutting take time by the frame and pixel, which would pass for a hang. */
enum { MOST_VALIDATED = 64, MOST_CUT = 1 << 12, PAGE_SIDE = 8, TGA_HEADER = 18 };

static bool read_document(struct fxb_load *load, const char *path, struct fxb_error *err)
{
    const struct fxb_document *document;
    return fxb_document_load(load, path, NULL, &document, err) &&
           (document->settings.frames * document->clip_count > MOST_VALIDATED ||
            fxb_document_validate_frames(document, err));
}

static bool read_sheet(struct fxb_load *load, const char *path, struct fxb_error *err)
{
    const struct fxb_json *clip = fxb_json_argument(load->arena, "clip", "run");
    struct fxb_flipbook book;
    if (!fxb_flipbook_load(load, path, (struct fxb_flipbook_part){.clip = clip}, &book, err) &&
        !fxb_flipbook_load(load, path, (struct fxb_flipbook_part){0}, &book, err))
        return false;
    struct fxb_image_store store = {0};
    bool ok = fxb_image_store_fill(&store, load, err);
    for (int i = 0; ok && i < book.count; i++) {
        const struct fxb_cel *cel = &book.cels[i];
        struct fxb_image image;
        ok = cel->full[0] * cel->full[1] > MOST_CUT || fxb_cel_cut(load->arena, cel, &image, err);
    }
    fxb_image_store_free(&store);
    return ok;
}

/* On the heap, a sanitizer sees a read past the file's end. */
static struct fxb_bytes heap_copy(struct fxb_load *load, const struct fxb_source *source)
{
    char *copy = memcpy(fxb_alloc(source->size, 1), source->bytes, source->size);
    fxb_arena_defer(load->arena, free, copy);
    return (struct fxb_bytes){copy, source->size};
}

/* SVG and video are left to librsvg's and FFmpeg's own fuzzers. */
static bool read_image(struct fxb_load *load, const char *path, struct fxb_error *err)
{
    const struct fxb_source *source;
    if (!fxb_load_file(load, path, FXB_MAX_TEXT_BYTES, &source, err))
        return false;
    struct fxb_image_reader reader = {load->arena, path, .file = heap_copy(load, source)};
    const struct fxb_image_format *format = fxb_image_format_of(reader.file);
    if (format == &fxb_svg_format || format == &fxb_video_format)
        return fxb_reject(err, path, "this is for a module");
    bool ok = fxb_image_reader_open(&reader, err);
    const bool is_small = (double)reader.image.width * reader.image.height <= MOST_CUT;
    for (int i = 0; ok && is_small && i < reader.count && i < MOST_VALIDATED; i++) {
        struct fxb_image image;
        if ((ok = fxb_image_reader_read(&reader, i, &image, err)))
            free((void *)image.pixels);
    }
    return ok;
}

static bool read_model_file(struct fxb_model_import *import, const char *path,
                            const struct fxb_source **out, struct fxb_error *err)
{
    return fxb_load_file(import->load, path, FXB_MAX_TEXT_BYTES, out, err);
}

/* In this process, where the fuzzer can follow it. assimp gets nothing. */
static bool read_gltf(struct fxb_load *load, const char *path, struct fxb_error *err)
{
    struct fxb_model model = {0};
    struct fxb_model_import import = {load, read_model_file, .options = {true, true},
                                      .model = &model};
    bool is_gltf;
    return read_model_file(&import, path, &import.source, err) &&
           (!memmem(import.source->bytes, import.source->size, "draco", 5) ||
            fxb_reject(err, path, "this is for assimp")) &&
           fxb_gltf_import(&import, &is_gltf, err) &&
           (is_gltf || fxb_reject(err, path, "this is for assimp")) &&
           fxb_model_import(&import, path, err);
}

static bool read_svg_links(struct fxb_load *load, const char *path, struct fxb_error *err)
{
    const struct fxb_source *source;
    return fxb_load_file(load, path, FXB_MAX_TEXT_BYTES, &source, err) &&
           fxb_svg_embed_images(load, &source, err);
}

/* Any file may lie where an output goes. */
static bool read_owner(struct fxb_load *load, const char *path, struct fxb_error *err)
{
    const struct fxb_source *source;
    if (!fxb_load_file(load, path, FXB_MAX_TEXT_BYTES, &source, err))
        return false;
    const struct fxb_bytes file = heap_copy(load, source);
    int owners = fxb_picture_may_be_ours(file) + fxb_depfile_is_ours(file);
    for (int i = 0; i < FXB_META_COUNT; i++)
        owners += fxb_meta_formats[i]->is_ours(file);
    return owners || fxb_reject(err, path, "this file is not ours");
}

/* The same text as each format, so the file's name is of no account. */
static bool read_places(struct fxb_load *load, const char *path, struct fxb_error *err)
{
    const struct fxb_clip_info clip = {.density = 1};
    struct fxb_sheet_frame frame = {.clip = &clip, .width = PAGE_SIDE, .height = PAGE_SIDE};
    struct fxb_output output = {.path = "b.png"};
    const struct fxb_sheet sheet = {load->arena, &output, .frames = &frame, .frame_count = 1};
    bool is_read = false;
    for (int kind = 0; kind < FXB_META_COUNT; kind++) {
        const char *name = fxb_sheet_file(&sheet, 0, fxb_meta_formats[kind]->ending);
        struct fxb_places places;
        output.meta = 1U << kind;
        is_read |= link(path, name) == 0 && fxb_meta_read_places(&sheet, load->arena, &places);
        unlink(name);
    }
    return is_read || fxb_reject(err, path, "it places no frames");
}

/* The same text as a texture's file, and as an animation. */
static bool read_unity(struct fxb_load *load, const char *path, struct fxb_error *err)
{
    const struct fxb_clip_info clip = {"a", .count = 1, .density = 1, .fps = {1, 1}};
    struct fxb_sheet_frame frame = {"a_0000", &clip, .width = PAGE_SIDE, .height = PAGE_SIDE,
                                    .trim = {0, 0, 1, 1}};
    const struct fxb_output output = {.path = "a.png", .alpha = FXB_ALPHA_RAW};
    const struct fxb_sheet sheet = {load->arena,
                                    &output,
                                    &clip,
                                    1,
                                    .frames = &frame,
                                    .frame_count = 1,
                                    .pages = &(struct fxb_sheet_page){.count = 1},
                                    .page_count = 1};
    const struct fxb_source *source;
    struct fxb_yaml_entry root;
    struct fxb_unity_sprite sprite;
    struct fxb_buffer text = {0};
    if (!fxb_load_file(load, path, FXB_MAX_TEXT_BYTES, &source, err) ||
        !fxb_yaml_parse(load->arena, path, source->bytes, &root, err))
        return false;
    fxb_unity_update_texture(&sheet, 0, FXB_PLANE_COLOR, root, &sprite);
    fxb_unity_update_animation(&clip, &sprite, root);
    fxb_yaml_print(root, &text);
    fxb_buffer_free(&text);
    return true;
}

/* An effect is read as a document of one layer, so that its defaults are worked out too. */
const struct fuzz_target fuzz_targets[] = {
    {"document", read_document, {"a.json", "b.json", "c.json"}},
    {"manifest", read_document, {"effect.json", "a.glsl", "b.glsl"}},
    {"glsl", read_document, {"a.frag", "b.glsl", "c.glsl"}},
    {"shadertoy", read_document, {"a.glsl", "a.common.glsl", "a.bufa.glsl"}},
    {"shadertoy_json", read_document, {"a.json"}},
    {"isf", read_document, {"a.fs", "a.vs"}},
    {"transition", read_document, {"a.glsl"}},
    {"hlsl", read_document, {"a.fx", "b.fxh"}},
    {"sheet", read_sheet, {"a.json", "b.json"}},
    {"atlas", read_sheet, {"a.atlas"}},
    {"image", read_image, {"a"}},
    {"aseprite", read_image, {"a"}},
    {"svg", read_svg_links, {"a.svg", "b.svg"}},
    {"gltf", read_gltf, {"a.gltf"}},
    {"godot", read_document, {"a.gdshader", "b.gdshaderinc"}},
    {"gamemaker", read_document, {"a.fsh", "a.vsh"}},
    {"love", read_document, {"a.glsl"}},
    {"unity", read_unity, {"a.meta"}},
    {"owner", read_owner, {"a"}},
    {"palette", read_document, {"a.json", "a.gpl", "a.pal"}},
    {"places", read_places, {"a.txt"}},
    {0},
};

static void replace_file(const char *path, const void *bytes, size_t size)
{
    unlink(path);
    if (size && !fxb_file_create(path, bytes, size))
        abort();
}

static void write_page(void)
{
    static const uint8_t page[TGA_HEADER + 4 * PAGE_SIDE * PAGE_SIDE] = {
        [2] = 2, [12] = PAGE_SIDE, [14] = PAGE_SIDE, [16] = 32, [17] = 8};
    if (!fxb_file_exists("page.tga"))
        replace_file("page.tga", page, sizeof page);
}

bool fuzz_read(const struct fuzz_target *target, const char *bytes, size_t size,
               struct fxb_error *err)
{
    write_page();
    for (int i = 0; i < FUZZ_MOST_FILES && target->files[i]; i++) {
        const char *cut = target->files[1] ? memchr(bytes, '\f', size) : NULL;
        const size_t length = cut ? (size_t)(cut - bytes) : size, used = length + (cut != NULL);
        replace_file(target->files[i], bytes, length);
        bytes += used;
        size -= used;
    }
    struct fxb_load load = {.arena = fxb_arena_create()};
    *err = (struct fxb_error){0};
    fuzz_is_fenced = true;
    const bool is_read = target->read(&load, target->files[0], err);
    fuzz_is_fenced = false;
    fxb_arena_free(load.arena);
    if (!is_read && !err->message[0])
        abort();
    return is_read;
}
