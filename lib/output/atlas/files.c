#include "output/atlas/files.h"

#include "image/picture.h"
#include "output/atlas/strip.h"
#include "output/leftover.h"
#include "output/metadata/godot/imports.h"
#include "output/metadata/unity/unity.h"
#include "platform/listing.h"

#include <string.h>

enum { IMAGES = FXB_PLANE_COUNT, MOST_FILES = IMAGES + FXB_META_FILE_COUNT };

/* A file that a page may have. */
struct page_file {
    const char *name, *path;
    bool is_wanted;
    fxb_recogniser *is_ours;
    bool is_optional; /* a map or a companion, which goes once it is not wanted */
};

/* A sheet that has no metadata leaves nothing else to go by. */
static bool has_metadata(const struct fxb_sheet *sheet)
{
    bool has_any = !(sheet->output->meta & ((1U << FXB_META_COUNT) - 1));
    for (int i = 0; !has_any && i < FXB_META_COUNT; i++) {
        const struct fxb_meta_format *format = fxb_meta_formats[i];
        has_any = fxb_file_is(fxb_sheet_path(sheet, fxb_sheet_file(sheet, 0, format->ending)),
                              format->is_ours);
    }
    return has_any;
}

bool fxb_sheet_is_on_disk(const struct fxb_output *output)
{
    const struct fxb_sheet sheet = {.arena = fxb_arena_create(), .output = output};
    const bool is_ours = fxb_file_is(output->path, fxb_picture_may_be_ours) && has_metadata(&sheet);
    fxb_arena_free(sheet.arena);
    return is_ours;
}

static int list_files(const struct fxb_sheet *sheet, int page, struct page_file files[MOST_FILES])
{
    const struct fxb_output *output = sheet->output;
    /* Pictures that carry no mark are known by the files beside them. */
    fxb_recogniser *is_picture =
        fxb_file_is(output->path, fxb_picture_is_bare) && has_metadata(sheet)
            ? fxb_picture_may_be_ours
            : fxb_picture_is_ours;
    for (enum fxb_plane plane = 0; plane < FXB_PLANE_COUNT; plane++)
        files[plane] = (struct page_file){
            fxb_plane_path(sheet->arena, fxb_sheet_image(sheet, page), plane),
            .is_wanted = fxb_plane_is_in(plane, output->maps),
            .is_ours = page || plane != FXB_PLANE_COLOR ? is_picture : NULL, .is_optional = true};
    int count = IMAGES;
    for (int i = 0; i < FXB_META_FILE_COUNT; i++) {
        const struct fxb_meta_format *format = fxb_meta_formats[i];
        const bool is_wanted = fxb_meta_is_wanted(sheet, i), is_companion = i >= FXB_META_COUNT;
        if (page ? !format->is_per_page : !is_wanted && !is_companion)
            continue;
        const char *name = fxb_sheet_file(sheet, page, format->ending);
        const bool is_anothers =
            format->is_generic && fxb_file_exists(fxb_sheet_path(sheet, name)) &&
            fxb_file_exists(output->path) && !fxb_file_is(output->path, fxb_picture_may_be_ours);
        files[count++] =
            (struct page_file){name, .is_wanted = is_wanted,
                               .is_ours = is_anothers ? fxb_file_is_nobodys : format->is_ours,
                               .is_optional = is_companion};
    }
    for (int i = 0; i < count; i++)
        files[i].path = fxb_sheet_path(sheet, files[i].name);
    return count;
}

static struct fxb_sheet_extras wanted_files(const struct fxb_sheet *sheet, int page)
{
    struct page_file files[MOST_FILES];
    struct fxb_sheet_extras all = {0};
    for (int i = 0, count = list_files(sheet, page, files); i < count; i++)
        if (files[i].is_wanted)
            *FXB_APPEND(sheet->arena, all.items, all.count) =
                (struct fxb_sheet_extra){files[i].name, files[i].is_ours};
    fxb_unity_list(sheet, page, &all);
    fxb_strips_list(sheet, page, &all);
    return all;
}

const char *const *fxb_sheet_page_paths(const struct fxb_sheet *sheet, int page)
{
    const struct fxb_sheet_extras files = wanted_files(sheet, page);
    const char **paths = FXB_NEW(sheet->arena, const char *, files.count + 1);
    for (int i = 0; i < files.count; i++)
        paths[i] = fxb_sheet_path(sheet, files.items[i].name);
    return paths;
}

bool fxb_sheet_claim_page(const struct fxb_sheet *sheet, struct fxb_sink *sink, int page,
                          struct fxb_error *err)
{
    const struct fxb_sheet_extras files = wanted_files(sheet, page);
    for (int i = 0; i < files.count; i++)
        if (!fxb_transaction_claim_derived(sink->transaction,
                                           fxb_sheet_path(sheet, files.items[i].name), sink->within,
                                           files.items[i].is_ours, err))
            return false;
    return true;
}

bool fxb_sheet_check_page(const struct fxb_sheet *sheet, struct fxb_sink *sink, int page,
                          struct fxb_error *err)
{
    const struct fxb_sheet_extras files = wanted_files(sheet, page);
    for (int i = 0; i < files.count; i++)
        if (!fxb_transaction_check(sink->transaction, fxb_sheet_path(sheet, files.items[i].name),
                                   files.items[i].is_ours, err))
            return false;
    return true;
}

const char *const *fxb_sheet_other_files(const struct fxb_sheet *sheet, const char *ending)
{
    const struct fxb_sheet_extras files = wanted_files(sheet, 0);
    struct fxb_map wanted = {0};
    for (int i = 0; i < files.count; i++)
        fxb_map_put(&wanted, sheet->arena, files.items[i].name, &files.items[i]);
    const char *stem = fxb_sheet_file(sheet, 0, ""), **names = NULL;
    int count = 0;
    struct fxb_listing listing;
    if (fxb_listing_open(&listing, fxb_path_folder(sheet->arena, sheet->output->path))) {
        for (const char *name; (name = fxb_listing_next(&listing));)
            if (strncmp(name, stem, strlen(stem)) == 0 &&
                fxb_path_ends_with(name + strlen(stem), ending) && !fxb_map_get(&wanted, name))
                *FXB_APPEND(sheet->arena, names, count) = fxb_format(sheet->arena, "%s", name);
        fxb_listing_close(&listing);
    }
    *FXB_APPEND(sheet->arena, names, count) = NULL;
    return names;
}

/* What sets the file apart from the others of any sheet of that stem: ".page1.xml of .png". */
static const char *role_of(const struct fxb_sheet *sheet, const char *name)
{
    return fxb_format(sheet->arena, "%s of %s", name + strlen(fxb_sheet_file(sheet, 0, "")),
                      fxb_path_extension(sheet->output->path));
}

struct fxb_provenance fxb_sheet_provenance(const struct fxb_sheet *sheet, const char *name)
{
    if (strcmp(name, fxb_path_name(sheet->output->path)) == 0)
        return (struct fxb_provenance){0};
    const char *role = role_of(sheet, name);
    return (struct fxb_provenance){
        .source = fxb_source_id(sheet->clips->name, role),
        .last_source = fxb_source_id(sheet->clips[sheet->clip_count - 1].name, role)};
}

/* A shared sheet is still the same one when animations have been added or dropped. */
static bool has_source(const struct fxb_sheet *sheet, const char *name,
                       const struct fxb_provenance *record)
{
    const char *role = role_of(sheet, name);
    for (int i = 0; i < sheet->clip_count; i++) {
        const uint32_t id = fxb_source_id(sheet->clips[i].name, role);
        if (id == record->source || id == record->last_source)
            return true;
    }
    return false;
}

static void retire_file(const struct fxb_sheet *sheet, struct fxb_sink *sink,
                        const struct page_file *file)
{
    const struct fxb_provenance record = fxb_provenance_of(file->path);
    if (!(record.source ? has_source(sheet, file->name, &record)
                        : fxb_file_is(file->path, file->is_ours)))
        return;
    if (record.source && fxb_retire_if_intact(sink, file->path))
        fxb_godot_retire_import(sheet, sink, file->path);
    else
        fxb_note_kept(sink, file->path);
}

/* A strip's name changes with its clip's name, and with its number of frames. */
static void retire_strips(const struct fxb_sheet *sheet, struct fxb_sink *sink)
{
    const size_t stem_length = strlen(fxb_sheet_file(sheet, 0, ""));
    for (const char *const *name = fxb_sheet_other_files(sheet, ".png"); *name; name++)
        if (strstr(*name + stem_length, "_strip"))
            retire_file(sheet, sink,
                        &(struct page_file){*name, fxb_sheet_path(sheet, *name),
                                            .is_ours = fxb_file_is_nobodys});
}

void fxb_sheet_retire(const struct fxb_sheet *sheet, struct fxb_sink *sink)
{
    if (fxb_output_has_meta(sheet->output, FXB_META_GAMEMAKER))
        retire_strips(sheet, sink);
    bool has_more = true;
    for (int page = 0; has_more; page++) {
        struct page_file files[MOST_FILES];
        const bool is_used = page < sheet->page_count;
        has_more = is_used;
        for (int i = 0, count = list_files(sheet, page, files); i < count; i++) {
            if ((is_used && files[i].is_wanted) || !fxb_file_exists(files[i].path))
                continue;
            has_more = true;
            if (!is_used || files[i].is_optional)
                retire_file(sheet, sink, &files[i]);
        }
    }
}
