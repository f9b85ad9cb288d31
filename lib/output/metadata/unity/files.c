#include "output/metadata/unity/unity.h"

#include "base/limits.h"
#include "output/atlas/files.h"
#include "output/leftover.h"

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
    return open_file(
        sheet, fxb_sheet_clip_file(sheet, clip, ".anim"), is_ours,
        fxb_unity_new_animation(sheet->arena, fxb_sheet_clip_file(sheet, clip, ""), clip->loop),
        root, err);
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

static bool shows_sheet(struct fxb_bytes animation, const char *const *guids)
{
    while (*guids && !(**guids && holds(animation, *guids)))
        guids++;
    return *guids != NULL;
}

/* An animation of another texture's sprites is the user's own. */
static fxb_recogniser *owner_test(const struct fxb_sheet *sheet, const struct fxb_clip_info *clip,
                                  const char *const *guids)
{
    const struct fxb_bytes file =
        fxb_file_map(fxb_sheet_path(sheet, fxb_sheet_clip_file(sheet, clip, ".anim")));
    const bool is_sheets = !file.size || shows_sheet(file, guids);
    fxb_file_unmap(file);
    return is_sheets ? is_animation : fxb_file_is_nobodys;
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

/* `textures` is the text of the sheet's new .meta files. */
static bool has_live_sprite(struct fxb_arena *arena, const char *animation, const char *textures)
{
    static const char key[] = "value: {fileID: ";
    for (const char *at = animation; (at = strstr(at, key));) {
        at += strlen(key);
        if (strstr(textures, fxb_format(arena, "internalID: %.*s\n", (int)strcspn(at, ",}"), at)))
            return true;
    }
    return false;
}

/* An animation of this sheet whose sprites have all gone is that of a clip that has. */
static void retire_animations(const struct fxb_sheet *sheet, struct fxb_sink *sink,
                              const char *const *guids, const char *textures)
{
    struct fxb_arena *arena = sheet->arena;
    for (const char *const *name = fxb_sheet_other_files(sheet, ".anim"); *name; name++) {
        const char *path = fxb_sheet_path(sheet, *name);
        const struct fxb_bytes file = fxb_file_map(path);
        const bool is_sheets = file.size && file.size <= FXB_MAX_UNITY_BYTES &&
                               is_animation(file) && shows_sheet(file, guids);
        const char *text = is_sheets ? fxb_arena_copy(arena, file.data, file.size) : NULL;
        fxb_file_unmap(file);
        if (text && !has_live_sprite(arena, text, textures) &&
            !(fxb_unity_is_unedited(arena, fxb_path_stem(arena, *name), text) &&
              fxb_transaction_retire(sink->transaction, path)))
            fxb_note_kept(sink, path);
    }
}

/* With no sink, these two only read the files. This one appends the colour's to `saved`. */
static bool update_textures(const struct fxb_sheet *sheet, struct fxb_sink *sink,
                            struct fxb_unity_sprite *sprites, struct fxb_buffer *saved,
                            struct fxb_error *err)
{
    struct fxb_yaml_entry root;
    for (int page = 0; page == 0 || page < sheet->page_count; page++) {
        for (enum fxb_plane plane = 0; plane < FXB_PLANE_COUNT; plane++) {
            const char *name = texture_file(sheet, page, plane);
            if (name && !open_texture(sheet, page, plane, &root, err))
                return false;
            if (!name || !sink)
                continue;
            fxb_unity_update_texture(sheet, page, plane, root, sprites);
            if (plane == FXB_PLANE_COLOR)
                fxb_yaml_print(root, saved);
            if (!save(sheet, sink, name, root, err))
                return false;
        }
    }
    return true;
}

static bool update_animations(const struct fxb_sheet *sheet, struct fxb_sink *sink,
                              const struct fxb_unity_sprite *sprites, const char *const *guids,
                              struct fxb_error *err)
{
    struct fxb_yaml_entry root;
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

static bool update_all(const struct fxb_sheet *sheet, struct fxb_sink *sink, struct fxb_error *err)
{
    struct fxb_unity_sprite *sprites =
        FXB_NEW(sheet->arena, struct fxb_unity_sprite, sheet->frame_count);
    const char *const *guids = known_guids(sheet);
    struct fxb_buffer textures = {0};
    const bool ok = update_textures(sheet, sink, sprites, &textures, err) &&
                    update_animations(sheet, sink, sprites, guids, err);
    if (ok && sink)
        retire_animations(sheet, sink, guids, textures.size ? textures.data : "");
    fxb_buffer_free(&textures);
    return ok;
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
