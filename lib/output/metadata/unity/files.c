#include "output/metadata/unity/unity.h"

#include "base/limits.h"

#include <string.h>

static bool is_wanted(const struct fxb_sheet *sheet)
{
    return fxb_output_has_meta(sheet->output, FXB_META_UNITY);
}

static bool holds(struct fxb_bytes file, const char *text)
{
    return memmem(file.data, file.size, text, strlen(text));
}

static bool is_texture(struct fxb_bytes file)
{
    return holds(file, "\nTextureImporter:");
}

static bool is_animation(struct fxb_bytes file)
{
    return holds(file, "\nAnimationClip:") && holds(file, "attribute: m_Sprite");
}

/* NULL if the sheet has no such map. */
static const char *texture_file(const struct fxb_sheet *sheet, int page, enum fxb_plane plane)
{
    const char *image = fxb_sheet_plane_image(sheet, page, plane);
    return image ? fxb_format(sheet->arena, "%s.meta", image) : NULL;
}

/* The file on disk, if it is of that kind, and otherwise `fresh`. */
static bool open_file(const struct fxb_sheet *sheet, const char *name, fxb_recogniser *is_kind,
                      const char *fresh, struct fxb_yaml_entry *root, struct fxb_error *err)
{
    const char *path = fxb_sheet_path(sheet, name);
    struct fxb_load load = {.arena = sheet->arena};
    const struct fxb_source *old = NULL;
    return (!fxb_file_is(path, is_kind) ||
            fxb_load_file(&load, path, FXB_MAX_UNITY_BYTES, &old, err)) &&
           fxb_yaml_parse(sheet->arena, path, old ? old->bytes : fresh, root, err);
}

static bool open_texture(const struct fxb_sheet *sheet, int page, enum fxb_plane plane,
                         struct fxb_yaml_entry *root, struct fxb_error *err)
{
    return open_file(sheet, texture_file(sheet, page, plane), is_texture,
                     fxb_unity_new_texture(sheet, page, plane), root, err);
}

static bool open_animation(const struct fxb_sheet *sheet, const struct fxb_clip_info *clip,
                           fxb_recogniser *is_ours, struct fxb_yaml_entry *root,
                           struct fxb_error *err)
{
    return open_file(sheet, fxb_sheet_clip_file(sheet, clip, ".anim"), is_ours,
                     fxb_unity_new_animation(sheet, clip), root, err);
}

/* The ids of the sheet's pages as they are on disk, and as a new first page would have it. */
static const char *const *known_guids(const struct fxb_sheet *sheet)
{
    const char **guids = NULL;
    int count = 0;
    struct fxb_yaml_entry root;
    struct fxb_error reported_by_check;
    for (int page = 0;
         (!page ||
          fxb_file_exists(fxb_sheet_path(sheet, texture_file(sheet, page, FXB_PLANE_COLOR)))) &&
         open_texture(sheet, page, FXB_PLANE_COLOR, &root, &reported_by_check);
         page++)
        *FXB_APPEND(sheet->arena, guids, count) = fxb_yaml_text(root, "guid");
    *FXB_APPEND(sheet->arena, guids, count) = NULL;
    return guids;
}

/* An animation of another texture's sprites is the user's own. */
static fxb_recogniser *owner_test(const struct fxb_sheet *sheet, const struct fxb_clip_info *clip,
                                  const char *const *guids)
{
    const struct fxb_bytes file =
        fxb_file_map(fxb_sheet_path(sheet, fxb_sheet_clip_file(sheet, clip, ".anim")));
    bool shows_sheet = !file.size;
    for (; !shows_sheet && *guids; guids++)
        shows_sheet = **guids && holds(file, *guids);
    fxb_file_unmap(file);
    return shows_sheet ? is_animation : fxb_file_is_nobodys;
}

void fxb_unity_list(const struct fxb_sheet *sheet, int page, struct fxb_sheet_extras *extras)
{
    if (!is_wanted(sheet))
        return;
    for (enum fxb_plane plane = 0; plane < FXB_PLANE_COUNT; plane++)
        if (texture_file(sheet, page, plane))
            *FXB_APPEND(sheet->arena, extras->items, extras->count) =
                (struct fxb_sheet_extra){texture_file(sheet, page, plane), is_texture};
    const char *const *guids = page ? NULL : known_guids(sheet);
    for (const struct fxb_clip_info *clip = sheet->clips;
         guids && clip < sheet->clips + sheet->clip_count; clip++)
        if (!clip->is_lone_image)
            *FXB_APPEND(sheet->arena, extras->items, extras->count) = (struct fxb_sheet_extra){
                fxb_sheet_clip_file(sheet, clip, ".anim"), owner_test(sheet, clip, guids)};
}

static bool save(const struct fxb_sheet *sheet, struct fxb_sink *sink, const char *name,
                 struct fxb_yaml_entry root, struct fxb_error *err)
{
    struct fxb_buffer text = {0};
    fxb_yaml_print(root, &text);
    const bool ok = fxb_transaction_write(sink->transaction, fxb_sheet_path(sheet, name), text.data,
                                          text.size, err);
    fxb_buffer_free(&text);
    return ok;
}

/* With no sink, it only reads the files. */
static bool update_all(const struct fxb_sheet *sheet, struct fxb_sink *sink, struct fxb_error *err)
{
    struct fxb_unity_sprite *sprites =
        FXB_NEW(sheet->arena, struct fxb_unity_sprite, sheet->frame_count);
    const char *const *guids = known_guids(sheet);
    struct fxb_yaml_entry root;
    for (int page = 0; page == 0 || page < sheet->page_count; page++) {
        for (enum fxb_plane plane = 0; plane < FXB_PLANE_COUNT; plane++) {
            const char *name = texture_file(sheet, page, plane);
            if (name && !open_texture(sheet, page, plane, &root, err))
                return false;
            if (!name || !sink)
                continue;
            fxb_unity_update_texture(sheet, page, plane, root, sprites);
            if (!save(sheet, sink, name, root, err))
                return false;
        }
    }
    for (const struct fxb_clip_info *clip = sheet->clips; clip < sheet->clips + sheet->clip_count;
         sprites += clip++->count) {
        if (!clip->is_lone_image &&
            !open_animation(sheet, clip, owner_test(sheet, clip, guids), &root, err))
            return false;
        if (clip->is_lone_image || !sink)
            continue;
        fxb_unity_update_animation(clip, sprites, root);
        if (!save(sheet, sink, fxb_sheet_clip_file(sheet, clip, ".anim"), root, err))
            return false;
    }
    return true;
}

bool fxb_unity_check(const struct fxb_sheet *sheet, struct fxb_error *err)
{
    return !is_wanted(sheet) || (fxb_meta_check_image(sheet, "Unity", err) &&
                                 fxb_meta_check_names(sheet, sheet->output->path, NULL, err) &&
                                 update_all(sheet, NULL, err));
}

bool fxb_unity_write(const struct fxb_sheet *sheet, struct fxb_sink *sink, struct fxb_error *err)
{
    return !is_wanted(sheet) || update_all(sheet, sink, err);
}
