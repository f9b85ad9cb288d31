/* From `pack`'s operands to a list of image files. */
#include "commands/pack/image_sequence.h"

#include "base/limits.h"
#include "base/path.h"
#include "image/picture.h"
#include "output/atlas/files.h"
#include "output/metadata/metadata.h"
#include "platform/listing.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 5 }; /* of the files that are left out for one reason */

enum omission { HIDDEN, VIDEO, UNREAD, OMISSION_COUNT };

struct search {
    struct fxb_arena *arena;
    struct fxb_map outputs; /* the files of an earlier run, by their identity */
    struct fxb_files *images;
    struct fxb_map entered; /* the real paths of the folders that lead to this one */
    struct {
        struct fxb_buffer names;
        int count;
    } omitted[OMISSION_COUNT];
    struct fxb_error *err;
};

/* `endings` has a space on both sides of each. */
static bool ends_in(const char *name, const char *endings)
{
    char wanted[16];
    const int length = snprintf(wanted, sizeof wanted, " %s ", fxb_path_extension(name));
    for (const char *at = endings; length > 3 && *at; at++)
        if (strncasecmp(at, wanted, (size_t)length) == 0)
            return true;
    return false;
}

static bool add_image(struct search *search, const char *path)
{
    if (search->images->count == FXB_MAX_FRAMES)
        return fxb_reject(search->err, path, "there are more images than the limit of %d frames",
                          FXB_MAX_FRAMES);
    FXB_APPEND(search->arena, search->images->items, search->images->count)->path = path;
    return true;
}

static bool omit(struct search *search, enum omission why, const char *path)
{
    const int earlier = search->omitted[why].count++;
    if (earlier < MOST_NAMED)
        fxb_buffer_printf(&search->omitted[why].names, "%s%s", earlier ? ", " : "", path);
    return true;
}

/* The same for every path to one file. NULL if there is none. */
static const char *identity_of(struct fxb_arena *arena, const char *path)
{
    struct fxb_file_state state;
    return fxb_disk_inspect(path, true, &state) && state.exists
               ? fxb_format(arena, "%" PRIx64 " %" PRIx64, state.identity[0], state.identity[1])
               : NULL;
}

static bool add_output(struct search *search, const char *path)
{
    const char *identity = identity_of(search->arena, path);
    if (identity)
        fxb_map_put(&search->outputs, search->arena, identity, search);
    return identity != NULL;
}

/* Only its metadata tells a sheet from a sprite, which must stay an input so that it is not
 * replaced. */
static void add_sheet_output(struct search *search, const struct fxb_output *output)
{
    const struct fxb_sheet sheet = {.arena = search->arena, .output = output};
    if (!(output->meta & ((1U << FXB_META_COUNT) - 1)) || !fxb_sheet_is_on_disk(output))
        return;
    for (int page = 0;; page++) {
        const char *color = fxb_sheet_path(&sheet, fxb_sheet_image(&sheet, page));
        if ((page && !fxb_file_is(color, fxb_picture_is_ours)) || !add_output(search, color))
            return;
        for (enum fxb_plane plane = FXB_FIRST_MAP; plane < FXB_PLANE_COUNT; plane++) {
            const char *map = fxb_plane_path(search->arena, color, plane);
            if (fxb_file_is(map, fxb_picture_is_ours))
                add_output(search, map);
        }
    }
}

/* What an earlier run wrote into a folder of inputs is no input of this one. */
static void find_outputs(struct search *search, const struct fxb_output_specs *specs)
{
    for (int i = 0; i < specs->count; i++) {
        const struct fxb_output *output = &specs->items[i].output;
        if (output->kind == FXB_OUTPUT_SHEET)
            add_sheet_output(search, output);
        else if (output->kind & (FXB_OUTPUT_VIDEO | FXB_OUTPUT_ANIMATION))
            add_output(search, output->path);
    }
}

static bool is_output(const struct search *search, const char *path)
{
    const char *identity = search->outputs.count ? identity_of(search->arena, path) : NULL;
    return identity && fxb_map_get(&search->outputs, identity);
}

/* What macOS keeps beside a file, in "._NAME", is no image. */
static bool add_found(struct search *search, const char *name, const char *path)
{
    if (strncmp(name, "._", 2) == 0)
        return true;
    if (ends_in(name, " .png .apng .jpg .jpeg .jfif .gif .webp .bmp .tga .dds .ktx .exr .svg .ase "
                      ".aseprite "))
        return name[0] == '.' ? omit(search, HIDDEN, path)
                              : is_output(search, path) || add_image(search, path);
    if (ends_in(name, " .mp4 .m4v .mov .webm .mkv .ogv .avi "))
        return is_output(search, path) || omit(search, VIDEO, path);
    return !ends_in(name, " .psd .psb .xcf .kra .ora .tif .tiff .avif .heic .jxl .jp2 .qoi .ico "
                          ".hdr .pcx .ppm .pgm .ktx2 .svgz ") ||
           omit(search, UNREAD, path);
}

static bool add_folder(struct search *search, const char *folder);

static bool add_entries(struct search *search, const char *folder, struct fxb_listing *listing)
{
    bool ok = true;
    for (const char *name; ok && (name = fxb_listing_next(listing));) {
        const char *path = fxb_path_join(search->arena, folder, name);
        if (!fxb_listing_is_at_folder(listing))
            ok = add_found(search, name, path);
        else if (name[0] != '.')
            ok = add_folder(search, path);
    }
    return ok;
}

/* A link that leads back to a folder above it adds nothing. */
static bool add_folder(struct search *search, const char *folder)
{
    const char *real = fxb_folder_resolve(search->arena, folder);
    if (real && fxb_map_get(&search->entered, real))
        return true;
    /* Not on the stack, since folders may nest deeply. */
    struct fxb_listing *listing = fxb_alloc(1, sizeof *listing);
    bool ok = (real && fxb_listing_open(listing, folder)) ||
              fxb_reject(search->err, folder, "cannot read the folder: %s", strerror(errno));
    if (ok) {
        fxb_map_put(&search->entered, search->arena, real, search);
        ok = add_entries(search, folder, listing);
        fxb_listing_close(listing);
        fxb_map_put(&search->entered, search->arena, real, NULL);
    }
    free(listing);
    return ok;
}

static bool add_operand(struct search *search, const char *path)
{
    const int before = search->images->count;
    struct fxb_file_state state;
    if (!fxb_disk_inspect(path, true, &state) || !state.exists)
        return fxb_reject(search->err, path, "cannot read the file: %s", strerror(errno));
    if (!state.is_folder)
        return add_image(search, strcmp(path, "-") == 0 ? "./-" : path);
    return add_folder(search, path) &&
           (search->images->count > before ||
            fxb_reject(search->err, path, "the folder holds no image that fxbake reads"));
}

static void report_omitted(struct fxb_job *job, struct search *search)
{
    static const char *const reasons[] = {[HIDDEN] =
                                              "hidden images are packed only if you name them",
                                          [VIDEO] = "videos are packed only if you name them",
                                          [UNREAD] = "fxbake cannot read these images"};
    struct fxb_load load = {.arena = job->arena};
    for (int i = 0; i < OMISSION_COUNT; i++) {
        const int more = search->omitted[i].count - MOST_NAMED;
        if (search->omitted[i].count)
            fxb_load_notice(&load, "left out, since %s: %s%s", reasons[i],
                            search->omitted[i].names.data,
                            more > 0 ? fxb_format(job->arena, " and %d more", more) : "");
        fxb_buffer_free(&search->omitted[i].names);
    }
    fxb_job_notices(job, NULL, &load);
}

static int by_path(const void *a, const void *b)
{
    return strverscmp(((const struct fxb_file *)a)->path, ((const struct fxb_file *)b)->path);
}

bool fxb_pack_list_images(struct fxb_job *job, const struct fxb_output_specs *outputs,
                          struct fxb_entry *entry, struct fxb_error *err)
{
    struct fxb_files *images = &entry->inputs;
    struct search search = {job->arena, .images = images, .err = err};
    find_outputs(&search, outputs);
    bool ok = true;
    for (int i = 0; ok && i < job->operands.count; i++)
        ok = add_operand(&search, job->operands.items[i]);
    report_omitted(job, &search);
    if (!ok)
        return false;
    qsort(images->items, (size_t)images->count, sizeof *images->items, by_path);
    int kept = 0;
    for (int i = 0; i < images->count; i++)
        if (!kept || by_path(&images->items[kept - 1], &images->items[i]) != 0)
            images->items[kept++] = images->items[i];
    images->count = kept;
    return true;
}

static bool measure(struct fxb_sequence_file *file, struct fxb_error *err)
{
    struct fxb_load load = {.arena = fxb_arena_create()};
    struct fxb_image_reader reader = {load.arena, .name = file->path};
    const struct fxb_source *source;
    bool ok = fxb_load_file(&load, file->path, FXB_MAX_ASSET_BYTES, &source, err);
    if (ok)
        reader.file = fxb_source_bytes(source);
    if ((ok = ok && fxb_image_reader_open(&reader, err)))
        *file = (struct fxb_sequence_file){file->path, .width = reader.image.width,
                                           .height = reader.image.height,
                                           .has_frames = reader.count > 1};
    fxb_arena_free(load.arena);
    return ok;
}

static void measure_one(void *files, int index)
{
    struct fxb_error ignored;
    measure((struct fxb_sequence_file *)files + index, &ignored);
}

/* The first that failed is read again for its error, which so does not depend on the threads. */
bool fxb_pack_measure_images(struct fxb_job *job, struct fxb_pool *pool,
                             const struct fxb_files *images, struct fxb_sequence_file **out,
                             struct fxb_error *err)
{
    struct fxb_sequence_file *files = *out =
        FXB_NEW(job->arena, struct fxb_sequence_file, images->count);
    for (int i = 0; i < images->count; i++)
        files[i].path = images->items[i].path;
    fxb_pool_for(pool, images->count, measure_one, files);
    for (int i = 0; i < images->count; i++)
        if (!files[i].width && !measure(&files[i], err))
            return false;
    return true;
}
