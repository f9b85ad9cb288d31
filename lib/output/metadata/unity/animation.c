/* An AnimationClip that sets a SpriteRenderer's sprite. */
#include "output/metadata/unity/unity.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *fxb_unity_new_animation(struct fxb_arena *arena, const char *name, bool loops)
{
    return fxb_format(arena,
                      "%%YAML 1.1\n"
                      "%%TAG !u! tag:unity3d.com,2011:\n"
                      "--- !u!74 &7400000\n"
                      "AnimationClip:\n"
                      "  m_ObjectHideFlags: 0\n"
                      "  m_Name: %s\n"
                      "  serializedVersion: 6\n"
                      "  m_Legacy: 0\n"
                      "  m_PPtrCurves:\n"
                      "  - curve: []\n"
                      "    attribute: m_Sprite\n"
                      "    path: \n"
                      "    classID: 212\n"
                      "    script: {fileID: 0}\n"
                      "  m_SampleRate: 0\n"
                      "  m_WrapMode: 0\n"
                      "  m_ClipBindingConstant:\n"
                      "    genericBindings:\n"
                      "    - serializedVersion: 2\n"
                      "      path: 0\n"
                      "      attribute: 0\n"
                      "      script: {fileID: 0}\n"
                      "      typeID: 212\n"
                      "      customType: 23\n"
                      "      isPPtrCurve: 1\n"
                      "    pptrCurveMapping: []\n"
                      "  m_AnimationClipSettings:\n"
                      "    serializedVersion: 2\n"
                      "    m_StartTime: 0\n"
                      "    m_StopTime: 0\n"
                      "    m_LoopTime: %d\n"
                      "  m_Events: []\n",
                      fxb_yaml_quoted(arena, name), loops);
}

/* Passes the lines that depend on the clip's frames. */
static const char *next_fixed_line(const char *text)
{
    static const char *const varying[] = {
        "  - curve:",      "    - time: ",     "      value: {fileID: ", "    pptrCurveMapping:",
        "    - {fileID: ", "  m_SampleRate: ", "    m_StopTime: ",       "    m_LoopTime: "};
    for (;; text += strcspn(text, "\n")) {
        text += strspn(text, "\r\n");
        bool varies = false;
        for (size_t i = 0; i < FXB_COUNT(varying); i++)
            varies |= strncmp(text, varying[i], strlen(varying[i])) == 0;
        if (!varies)
            return text;
    }
}

/* Unity adds many members whenever it saves the file. */
bool fxb_unity_is_unedited(struct fxb_arena *arena, const char *name, const char *text)
{
    const char *fresh = fxb_unity_new_animation(arena, name, false);
    for (size_t length = 1; length; text += length, fresh += length) {
        text = next_fixed_line(text);
        fresh = next_fixed_line(fresh);
        length = strcspn(fresh, "\n");
        if (strcspn(text, "\r\n") != length || memcmp(text, fresh, length) != 0)
            return false;
    }
    return true;
}

/* Unity prints numbers in its own way, so an old one stays if it is near enough. */
static void print_number(const char *before, const char *old, double number,
                         struct fxb_buffer *text)
{
    char *end;
    const bool stays = fabs(strtod(old, &end) - number) <= 1e-6 * number && end > old && !*end;
    fxb_buffer_text(text, before);
    if (stays)
        fxb_buffer_printf(text, "%s\n", old);
    else
        fxb_buffer_printf(text, "%.8g\n", number);
}

static void replace_with(struct fxb_yaml_entry entry, struct fxb_buffer *text)
{
    fxb_yaml_replace(entry, "%s", text->data);
    fxb_buffer_free(text);
}

void fxb_unity_update_animation(const struct fxb_clip_info *clip,
                                const struct fxb_unity_sprite *sprites, struct fxb_yaml_entry root)
{
    const struct fxb_yaml_entry animation = fxb_yaml_member(root, "AnimationClip"),
                                curves = fxb_yaml_member(animation, "m_PPtrCurves"),
                                settings = fxb_yaml_member(animation, "m_AnimationClipSettings");
    struct fxb_yaml_entry curve = fxb_yaml_item(curves, 0);
    for (int i = 1; curve.node && strcmp(fxb_yaml_text(curve, "attribute"), "m_Sprite") != 0; i++)
        curve = fxb_yaml_item(curves, i);
    const struct fxb_yaml_entry old = fxb_yaml_member(curve, "curve");
    const double fps = fxb_rate_number(clip->fps), last = fxb_clip_length(clip, clip->count - 1);
    /* A clip ends one sample after its last key. */
    const double end = fxb_clip_start(clip, clip->count) / fps, rate = fps / last;
    struct fxb_buffer keys = {0}, mapping = {0}, text = {0};
    /* Unity puts the dash before a curve's first member, whichever that is. */
    fxb_buffer_text(&keys, old.first == curve.first ? "  - curve:\n" : "    curve:\n");
    fxb_buffer_text(&mapping, "    pptrCurveMapping:\n");
    for (int i = 0; i < clip->count; i++) {
        print_number("    - time: ", fxb_yaml_text(fxb_yaml_item(old, i), "time"),
                     fxb_clip_start(clip, i) / fps, &keys);
        fxb_buffer_printf(&keys, "      value: {fileID: %s, guid: %s, type: 3}\n", sprites[i].id,
                          sprites[i].guid);
        fxb_buffer_printf(&mapping, "    - {fileID: %s, guid: %s, type: 3}\n", sprites[i].id,
                          sprites[i].guid);
    }
    replace_with(old, &keys);
    replace_with(
        fxb_yaml_member(fxb_yaml_member(animation, "m_ClipBindingConstant"), "pptrCurveMapping"),
        &mapping);
    print_number("  m_SampleRate: ", fxb_yaml_text(animation, "m_SampleRate"), rate, &text);
    replace_with(fxb_yaml_member(animation, "m_SampleRate"), &text);
    print_number("    m_StopTime: ", fxb_yaml_text(settings, "m_StopTime"), end, &text);
    replace_with(fxb_yaml_member(settings, "m_StopTime"), &text);
}
