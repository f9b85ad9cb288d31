#include "support/cli.h"

#include "base/path.h"

void test_write_counter(const char *path, const char *more)
{
    const char *folder = fxb_path_folder(test_arena(), path);
    check_shell("mkdir -p '%s'", folder);
    test_write_text(test_format("%s/count.frag", folder),
                    "uniform float u_time;\n"
                    "uniform float green;\n"
                    "void main() {\n"
                    "    gl_FragColor = vec4(vec2(100.0 * u_time, green) / 255.0, 0.0, 1.0);\n"
                    "}\n");
    test_write_text(path, test_json(test_format(
                              "{'size': [8, 8], 'frames': 6, 'fps': 10, 'vars': {'level': 100},\n"
                              " 'layers': [{'effect': 'count.frag', 'params': {'green': 'level'}}]"
                              "%s%s}\n",
                              more[0] ? ",\n " : "", more)));
}

const char *test_files(const char *folder)
{
    return check_shell(
               "cd '%s' && find . ! -type d -printf '%%P\\n' | LC_ALL=C sort | tr '\\n' ' '",
               folder)
        .out;
}

struct test_run check_fails_at(const char *file, int line, int status, const char *message,
                               struct test_run run)
{
    if (run.status != status)
        test_fail_at(file, line, "exit status %d, not %d: %s", run.status, status, run.err);
    check_contains_at(file, line, run.err, message);
    return run;
}

static void add_numbered(struct fxb_buffer *buffer, const char *text, int number)
{
    while (*text) {
        const size_t plain = strcspn(text, "~^");
        fxb_buffer_add(buffer, text, plain);
        text += plain;
        if (*text)
            fxb_buffer_printf(buffer, "%d", number + (*text++ == '^'));
    }
}

const char *test_numbered(const char *text, int number)
{
    struct fxb_buffer buffer = {0};
    add_numbered(&buffer, text, number);
    return fxb_buffer_finish(&buffer, test_arena());
}

const char *test_repeat(const char *text, int count)
{
    struct fxb_buffer buffer = {0};
    for (int i = 0; i < count; i++)
        add_numbered(&buffer, text, i);
    return fxb_buffer_finish(&buffer, test_arena());
}

double test_peak_of(const char *command)
{
    check_shell("command time -f %%M -o peak %s", command);
    /* A pipe hides the status, but after a failure the file starts with words. */
    const double peak = strtod(test_read("peak", NULL), NULL) / 1024;
    check(peak > 0);
    return peak;
}
