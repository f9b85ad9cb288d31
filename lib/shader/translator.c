#include "shader/translator.h"

#include "base/limits.h"
#include "platform/module.h"
#include "platform/process.h"

#include <errno.h>
#include <string.h>

/* Functions that each call the next twice would keep a translator inlining for ever. */
enum { MOST_SECONDS = 20, MOST_GIB = 2 };

static bool reject(const struct fxb_shader_files *files, const char *program,
                   struct fxb_ending ending, const char *log, struct fxb_error *err)
{
    if (ending.kind != FXB_EXITED)
        return fxb_reject(err, files->paths[0],
                          "%s cannot translate this shader: it crashed, or passed the limit of %d "
                          "s or %d GiB",
                          program, MOST_SECONDS, MOST_GIB);
    if (strstr(log, "ERROR: "))
        return fxb_glsl_reject(files, log, err);
    return fxb_reject(err, files->paths[0], "%s cannot translate this shader: %.*s", program,
                      (int)strcspn(log, "\n"), log);
}

/* `arguments` starts with the name of a program, which came with fxbake or is on the PATH, and ends
 * with NULL. `bytes` is its standard input, and then what it wrote to fxb_tool_output, followed by
 * a NUL. */
static bool run(struct fxb_arena *arena, const struct fxb_shader_files *files,
                const char **arguments, struct fxb_bytes *bytes, struct fxb_error *err)
{
    const char *const name = *arguments;
    char path[FXB_PATH_SIZE];
    if (fxb_module_find(fxb_format(arena, "%s" FXB_PROGRAM_SUFFIX, name), path))
        *arguments = fxb_format(arena, "%s", path);
    const struct fxb_tool tool = {arguments, *bytes, MOST_SECONDS, (size_t)MOST_GIB << 30,
                                  (size_t)8 * FXB_MAX_TEXT_BYTES};
    struct fxb_tool_result result;
    const int problem = fxb_tool_run(&tool, &result);
    if (!problem) {
        const bool ok = result.ending.kind == FXB_EXITED && result.ending.status == 0;
        const struct fxb_bytes said = ok ? result.output : result.log;
        *bytes = (struct fxb_bytes){fxb_arena_copy(arena, said.data, said.size), said.size};
        fxb_file_unmap(result.output);
        fxb_file_unmap(result.log);
        return ok || reject(files, name, result.ending, bytes->data, err);
    }
    fxb_error_set(err, FXB_FAILED, NULL, 0, "cannot run %s, which translates this shader: %s", name,
                  strerror(problem));
    return problem == ENOENT &&
           fxb_hint(err, "install it (on Debian: apt install glslang-tools spirv-cross)");
}

bool fxb_translator_compile(struct fxb_arena *arena, const struct fxb_shader_files *files,
                            enum fxb_language language, bool is_vertex, const char *source,
                            struct fxb_spirv *out, struct fxb_error *err)
{
    /* The list for GLSL ends after -G. */
    const bool is_hlsl = language == FXB_HLSL;
    const char *arguments[] = {"glslangValidator",
                               "--stdin",
                               "-S",
                               is_vertex ? "vert" : "frag",
                               "--quiet",
                               "--auto-map-locations",
                               "--auto-map-bindings",
                               "-o",
                               fxb_tool_output,
                               is_hlsl ? "-V" : "-G",
                               is_hlsl ? "-D" : NULL,
                               "-e",
                               "fx_entry",
                               NULL};
    char *text = fxb_format(arena, "%s", source);
    /* glslang opens the file of any #include "..." that was not expanded, such as one that follows
     * a comment. HLSL comes with no directive of the user's, and GLSL has no other use for a quote.
     */
    for (char *quote = text; !is_hlsl && (quote = strchr(quote, '"'));)
        *quote = '\'';
    struct fxb_bytes bytes = {text, strlen(text)};
    if (!run(arena, files, arguments, &bytes, err))
        return false;
    *out = (struct fxb_spirv){(void *)bytes.data, bytes.size / sizeof *out->words};
    return true;
}

bool fxb_translator_decompile(struct fxb_arena *arena, const struct fxb_shader_files *files,
                              struct fxb_spirv spirv, struct fxb_token **out, struct fxb_error *err)
{
    const char *arguments[] = {"spirv-cross", fxb_tool_input,  "--es",
                               "--version",   "300",           "--force-zero-initialized-variables",
                               "--output",    fxb_tool_output, NULL};
    struct fxb_bytes bytes = {(const char *)spirv.words, spirv.count * sizeof *spirv.words};
    if (!run(arena, files, arguments, &bytes, err))
        return false;
    if (fxb_count_tokens(bytes.data) > FXB_MAX_TOKENS)
        return fxb_reject(err, files->paths[0],
                          "once translated, the shader passes the limit of %d tokens",
                          FXB_MAX_TOKENS);
    *out = fxb_scan(arena, bytes.data);
    fxb_tokens_replace(*out, "mediump lowp", "highp");
    return true;
}
