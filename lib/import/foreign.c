/* Shader languages that fxbake does not read, by marks that no GLSL or .fx file has. */
#include "import/dialects.h"

#include "base/path.h"

#include <string.h>

static const struct {
    const char *ending, *marks[2]; /* the ending may be empty; both marks must be there */
    const char *name, *hint;
} dialects[] = {
    {"",
     {"Shader \"", "SubShader"},
     "a Unity ShaderLab shader",
     "move its fragment function into an .fx file"},
    {"", {"UnityEditor.ShaderGraph", ""}, "a Unity Shader Graph", NULL},
    {"",
     {"[gd_resource type=\"VisualShader\"", ""},
     "a Godot visual shader",
     "convert it to a text shader in Godot"},
    {"", {"<metal_stdlib>", ""}, "a Metal shader", NULL},
    {"", {"@fragment", "fn "}, "a WGSL shader", NULL},
    {"", {"CCEffect", "CCProgram"}, "a Cocos Creator effect", NULL},
    {"", {"#pragma stage fragment", ""}, "a RetroArch slang shader", NULL},
    {"", {"\"ReShade.fxh\"", ""}, "a ReShade effect", NULL},
    {"", {"\"/Engine/", ".ush\""}, "an Unreal shader", NULL},
    {".fsh", {"float4", "struct "}, "a GameMaker HLSL shader", "fxbake reads its GLSL ES ones"},
    {".osl", {"shader ", ""}, "an Open Shading Language shader", NULL},
    {".vsh", {"gl_Position", ""}, "a vertex shader", "name the .fsh file beside it"},
};

bool fxb_check_not_foreign(const struct fxb_source *source, struct fxb_error *err)
{
    struct fxb_arena *arena = fxb_arena_create();
    struct fxb_buffer code = {0};
    /* A port often names its origin in a comment. */
    const bool is_small = fxb_count_tokens(source->bytes) < 1 << 20;
    const struct fxb_token *token = fxb_scan(arena, is_small ? source->bytes : "");
    for (; token->kind != FXB_TOKEN_END; token++)
        fxb_buffer_printf(&code, "%s%s", token->text,
                          token[1].start == token->start + strlen(token->text) ? "" : " ");
    const char *text = fxb_buffer_finish(&code, arena);
    size_t i = 0;
    while (i < FXB_COUNT(dialects) &&
           !(fxb_path_ends_with(source->path, dialects[i].ending) &&
             strstr(text, dialects[i].marks[0]) && strstr(text, dialects[i].marks[1])))
        i++;
    fxb_arena_free(arena);
    return i == FXB_COUNT(dialects) ||
           fxb_reject(err, source->path, "this is %s, which fxbake does not read",
                      dialects[i].name) ||
           (dialects[i].hint && fxb_hint(err, "%s", dialects[i].hint));
}
