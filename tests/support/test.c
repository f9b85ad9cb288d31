#include "support/test.h"

#include <ftw.h>
#include <png.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static struct fxb_arena *arena;
static char root[] = "/tmp/fxbake-test-XXXXXX";
static pid_t owner;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void clean_up(void)
{
    if (getpid() == owner)
        nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    fxb_arena_free(arena);
}

struct fxb_arena *test_arena(void)
{
    if (!arena) {
        arena = fxb_arena_create();
        owner = getpid();
        check(mkdtemp(root));
        atexit(clean_up);
    }
    return arena;
}

int test_enter_folder(void **state)
{
    (void)state;
    static int count;
    test_arena();
    const char *folder = test_format("%s/%d", root, count++);
    return mkdir(folder, 0777) || chdir(folder);
}

int test_run_group(const struct CMUnitTest *tests, size_t count, CMFixtureFunction setup,
                   CMFixtureFunction teardown)
{
    const char *omitted = getenv("FXBAKE_TEST_OMIT");
    struct CMUnitTest *chosen = fxb_alloc(count, sizeof *chosen);
    size_t chosen_count = 0;
    for (size_t i = 0; i < count; i++) {
        char word[256];
        snprintf(word, sizeof word, " %s ", tests[i].name);
        if (!omitted || !strstr(omitted, word))
            chosen[chosen_count++] = tests[i];
    }
    const int failed = _cmocka_run_group_tests("tests", chosen, chosen_count, setup, teardown);
    free(chosen);
    return failed;
}

void test_fail_at(const char *file, int line, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vfprintf(stderr, format, args);
    va_end(args);
    fputc('\n', stderr);
    _fail(file, line);
    abort();
}

void check_near_at(const char *file, int line, const char *what, double got, double want,
                   double tolerance)
{
    if (!(fabs(got - want) <= tolerance))
        test_fail_at(file, line, "%s is %g, not %g within %g", what, got, want, tolerance);
}

void check_contains_at(const char *file, int line, const char *text, const char *part)
{
    if (!strstr(text, part))
        test_fail_at(file, line, "\"%s\" is not in \"%s\"", part, text);
}

const char *test_describe(const struct fxb_error *err)
{
    struct fxb_buffer text = {0};
    fxb_error_describe(err, &text);
    return fxb_buffer_finish(&text, test_arena());
}

void test_write(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    check(file);
    const size_t written = fwrite(bytes, 1, size, file);
    check(fclose(file) == 0 && written == size);
}

void test_write_text(const char *path, const char *text)
{
    test_write(path, text, strlen(text));
}

const char *test_read(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        test_fail("cannot read %s", path);
    struct fxb_buffer bytes = {0};
    char chunk[65536];
    for (size_t got; (got = fread(chunk, 1, sizeof chunk, file)) > 0;)
        fxb_buffer_add(&bytes, chunk, got);
    fclose(file);
    if (size)
        *size = bytes.size;
    return fxb_buffer_finish(&bytes, test_arena());
}

const char *test_json(const char *text)
{
    char *json = test_format("%s", text);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    return json;
}

int test_random(uint64_t *state, int limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int)((*state >> 33) % (uint64_t)limit);
}

struct test_picture test_read_png(const char *path)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&image, path))
        test_fail("%s: %s", path, image.message);
    image.format = PNG_FORMAT_RGBA;
    uint8_t *pixels = fxb_arena_alloc(test_arena(), (size_t)image.width * image.height, 4);
    if (!png_image_finish_read(&image, NULL, pixels, 0, NULL))
        test_fail("%s: %s", path, image.message);
    return (struct test_picture){(int)image.width, (int)image.height, pixels};
}

void test_write_png(const char *path, struct test_picture picture)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)picture.width,
                       .height = (png_uint_32)picture.height,
                       .format = PNG_FORMAT_RGBA};
    check(png_image_write_to_file(&image, path, 0, picture.pixels, 0, NULL));
}

const uint8_t *test_pixel(struct test_picture picture, int x, int y)
{
    if (x < 0 || y < 0 || x >= picture.width || y >= picture.height)
        test_fail("(%d, %d) is outside %dx%d", x, y, picture.width, picture.height);
    return picture.pixels + 4 * ((size_t)y * (size_t)picture.width + (size_t)x);
}

void check_pixel_at(const char *file, int line, struct test_picture picture, int x, int y,
                    const double want[4], double tolerance)
{
    const uint8_t *got = test_pixel(picture, x, y);
    for (int c = 0; c < 4; c++)
        if (!(fabs(got[c] - want[c]) <= tolerance))
            test_fail_at(file, line, "(%d, %d) is (%d, %d, %d, %d), not (%g, %g, %g, %g)", x, y,
                         got[0], got[1], got[2], got[3], want[0], want[1], want[2], want[3]);
}

struct test_difference test_compare(struct test_picture a, struct test_picture b)
{
    if (a.width != b.width || a.height != b.height)
        test_fail("the sizes differ: %dx%d and %dx%d", a.width, a.height, b.width, b.height);
    struct test_difference difference = {0};
    const size_t count = 4 * (size_t)a.width * (size_t)a.height;
    for (size_t i = 0; i < count; i++) {
        const int step = abs(a.pixels[i] - b.pixels[i]);
        difference.largest = step > difference.largest ? step : difference.largest;
        difference.mean += step / (double)count;
    }
    return difference;
}

struct test_run test_shell(const char *format, ...)
{
    char *command;
    va_list args;
    va_start(args, format);
    check(vasprintf(&command, format, args) >= 0);
    va_end(args);
    fxb_arena_defer(test_arena(), free, command);

    const char *out = test_format("%s/stdout", root), *err = test_format("%s/stderr", root);
    const char *folder = getenv("FXBAKE_TEST_PATH");
    const int status = system(test_format("PATH=\"%s:$PATH\"; (%s\n) </dev/null >%s 2>%s",
                                          folder ? folder : FXB_BUILD_DIR, command, out, err));
    struct test_run run = {.status =
                               WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
                           .err = test_read(err, NULL)};
    run.out = test_read(out, &run.out_size);
    return run;
}

struct test_run check_shell_at(const char *file, int line, struct test_run run)
{
    if (run.status != 0)
        test_fail_at(file, line, "exit status %d: %s", run.status, run.err);
    return run;
}
