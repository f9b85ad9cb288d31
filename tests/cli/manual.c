/* Runs the manual's examples and follows its links. Each page has a folder of its own, where its
 * fenced blocks are taken in order.
 * docs/testing.md says how. A block that cannot run needs a row in `excuses`. */
#include "support/test.h"

#include "base/path.h"

#include <ctype.h>
#include <glob.h>
#include <unistd.h>

#define INSTALLED "tests/install/run does the same"
#define PLAYED "tests/engines/run plays a sheet in this way"

/* Each is for the one block that holds `mark`. */
static struct excuse {
    const char *mark, *reason;
    int uses;
} excuses[] = {
    {.mark = "tests/run\n", .reason = "it installs packages, builds, and runs this test"},
    {.mark = "cmake -B build && cmake --build build --parallel\n", .reason = INSTALLED},
    {.mark = "cmake --install", .reason = INSTALLED},
    {.mark = "--target package", .reason = INSTALLED ", up to the step that needs root"},
    {.mark = "find_package(fxbake", .reason = INSTALLED},
    {.mark = "FetchContent_Declare", .reason = INSTALLED},
    {.mark = "pkg-config --cflags", .reason = INSTALLED},
    {.mark = "Assets.load", .reason = PLAYED},
    {.mark = "load.multiatlas", .reason = PLAYED},
    {.mark = "<link rel", .reason = PLAYED},
    {.mark = "DrawTextureRec", .reason = "it needs raylib; tests/engines/run compiles the header"},
    {.mark = "atlas.createSprites", .reason = "it needs libGDX"},
    {.mark = "new MovieClip", .reason = "it needs Starling"},
    {.mark = "sprite_scale", .reason = "it is a game's code; unit/distortions.c tests its formula"},
    {.mark = "sbatch", .reason = "it needs a Slurm cluster"},
    {.mark = "on: [push", .reason = "it needs GitHub's runners"},
    {.mark = "on: workflow_dispatch", .reason = "it needs GitHub's runners"},
};

struct block {
    int line;
    const char *language, *text, *file; /* `file` may be NULL */
};

struct page {
    const char *path;
    struct block *blocks;
    int block_count;
    const char **lines; /* those outside the blocks */
    int line_count;
};

static const char *file_named_by(const char *line)
{
    if (!fxb_path_ends_with(line, "`:"))
        return NULL;
    char *name = fxb_arena_copy(test_arena(), line, strlen(line) - 2);
    return strrchr(name, '`') + 1;
}

static struct page read_page(const char *path)
{
    struct page page = {.path = path};
    struct block *block = NULL;
    char *rest = test_format("%s", test_read(path, NULL));
    const char *before = "", *line;
    for (int number = 1; (line = strsep(&rest, "\n")); number++) {
        const bool is_fence = strncmp(line, "```", 3) == 0;
        if (is_fence && !block) {
            block = FXB_APPEND(test_arena(), page.blocks, page.block_count);
            *block = (struct block){number, line + 3, "", NULL};
            block->file = strcmp(block->language, "sh") == 0 ? NULL : file_named_by(before);
            before = "";
        } else if (is_fence) {
            block = NULL;
        } else if (block) {
            block->text = test_format("%s%s\n", block->text, line);
        } else if (line[0]) {
            *FXB_APPEND(test_arena(), page.lines, page.line_count) = before = line;
        }
    }
    if (block)
        test_fail_at(path, block->line, "%s: a block is not closed", path);
    return page;
}

static struct excuse *excuse_of(const struct block *block)
{
    for (size_t i = 0; i < FXB_COUNT(excuses); i++)
        if (strstr(block->text, excuses[i].mark))
            return &excuses[i];
    return NULL;
}

static bool is_used_later(const struct page *page, int index)
{
    const char *file = page->blocks[index].file;
    if (file && fxb_path_ends_with(file, "/effect.json"))
        file = fxb_path_folder(test_arena(), file);
    for (int i = index + 1; file && i < page->block_count; i++)
        if (strstr(page->blocks[i].text, file))
            return true;
    return false;
}

static void run_block(const struct page *page, int index)
{
    const struct block *block = &page->blocks[index];
    const char *file = block->file ? block->file : "example", *command = NULL;
    check_shell("mkdir -p '%s'", fxb_path_folder(test_arena(), file));
    test_write_text(file, block->text);
    if (strcmp(block->language, "sh") == 0)
        command = "bash -e -o pipefail";
    else if (strcmp(block->language, "json") == 0 && !is_used_later(page, index))
        command = "fxbake validate";
    else if (!block->file && strcmp(block->language, "text") != 0)
        test_fail_at(page->path, block->line, "nothing runs this block");
    if (command)
        check_shell_at(page->path, block->line, test_shell("%s './%s'", command, file));
}

static void examples_run(void **state)
{
    const struct page *page = *state;
    for (int i = 0; i < page->block_count; i++) {
        const struct excuse *excuse = excuse_of(&page->blocks[i]);
        if (excuse)
            print_message("line %d is not run: %s\n", page->blocks[i].line, excuse->reason);
        else
            run_block(page, i);
    }
}

/* As GitHub makes them from headings. */
static bool has_anchor(const char *path, const char *anchor)
{
    const struct page page = read_page(path);
    for (int i = 0; i < page.line_count; i++) {
        if (page.lines[i][0] != '#')
            continue;
        char *slug = test_format("%s", page.lines[i] + strspn(page.lines[i], "# ")), *to = slug;
        for (const char *from = slug; *from; from++)
            if (isalnum((unsigned char)*from) || strchr(" -_", *from))
                *to++ = (char)(*from == ' ' ? '-' : tolower((unsigned char)*from));
        *to = 0;
        if (strcmp(slug, anchor) == 0)
            return true;
    }
    return false;
}

static bool leads_somewhere(const char *from, char *link)
{
    const char *file = strsep(&link, "#");
    const char *path =
        file[0] ? fxb_path_join(test_arena(), fxb_path_folder(test_arena(), from), file) : from;
    return strstr(file, "://") || (access(path, F_OK) == 0 && (!link || has_anchor(path, link)));
}

static int count_broken_links(const struct page *page, const char *opener)
{
    int broken = 0;
    for (int i = 0; i < page->line_count; i++) {
        for (const char *at = page->lines[i]; (at = strstr(at, opener));) {
            at += strlen(opener);
            const int length = (int)strcspn(at, ")\" ");
            if (leads_somewhere(page->path, test_format("%.*s", length, at)))
                continue;
            print_error("%s: %.*s leads nowhere\n", page->path, length, at);
            broken++;
        }
    }
    return broken;
}

static struct page *pages;
static int page_count;

static void links_resolve(void **state)
{
    (void)state;
    int broken = 0;
    for (int i = 0; i < page_count; i++)
        broken += count_broken_links(&pages[i], "](") + count_broken_links(&pages[i], "src=\"");
    assert_int_equal(broken, 0);
}

static const char *name_of(const struct page *page)
{
    return page->path + sizeof FXB_SOURCE_DIR;
}

static void the_readme_links_every_page(void **state)
{
    (void)state;
    const char *readme = test_read(FXB_SOURCE_DIR "/README.md", NULL);
    for (int i = 0; i < page_count; i++)
        if (strncmp(name_of(&pages[i]), "docs/", 5) == 0 &&
            !strstr(readme, test_format("](%s)", name_of(&pages[i]))))
            test_fail("README.md has no link to %s", name_of(&pages[i]));
}

static void each_excuse_is_for_one_block(void **state)
{
    (void)state;
    for (int i = 0; i < page_count; i++) {
        for (int j = 0; j < pages[i].block_count; j++) {
            struct excuse *excuse = excuse_of(&pages[i].blocks[j]);
            if (excuse)
                excuse->uses++;
        }
    }
    for (size_t i = 0; i < FXB_COUNT(excuses); i++)
        if (excuses[i].uses != 1)
            test_fail("%d blocks hold \"%s\"", excuses[i].uses, excuses[i].mark);
}

/* An argument such as docs/text.md or links_resolve runs only that test. */
int main(int argc, char **argv)
{
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    glob_t found;
    if (glob(FXB_SOURCE_DIR "/{,docs/,docs/*/}*.md", GLOB_BRACE, NULL, &found))
        return 1;
    for (size_t i = 0; i < found.gl_pathc; i++)
        *FXB_APPEND(test_arena(), pages, page_count) =
            read_page(test_format("%s", found.gl_pathv[i]));
    globfree(&found);

    const struct CMUnitTest tests[] = {TEST(links_resolve), TEST(the_readme_links_every_page),
                                       TEST(each_excuse_is_for_one_block)};
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    for (int i = 0; i < page_count; i++) {
        const struct CMUnitTest examples[] = {
            {name_of(&pages[i]), examples_run, test_enter_folder, NULL, &pages[i]}};
        failed += pages[i].block_count ? cmocka_run_group_tests(examples, NULL, NULL) : 0;
    }
    return failed != 0;
}
