/* Runs the manual's examples and follows its links. Each page has a folder of its own, where its
 * fenced blocks are taken in order, as docs/testing.md describes. */
#include "support/test.h"

#include "base/path.h"

#include <ctype.h>
#include <glob.h>
#include <sys/inotify.h>
#include <unistd.h>

struct block {
    int line;
    const char *language, *text;
    const char *file;         /* where the page says to save it, or NULL */
    const char *suite, *name; /* of a block that another suite runs, or NULL */
    int watch;                /* tells of each time that `file` is opened */
};

struct page {
    const char *path;
    struct block *blocks;
    int block_count;
    const char **lines; /* those outside the blocks */
    int line_count;
};

static bool is_in(const struct block *block, const char *language)
{
    return strcmp(block->language, language) == 0;
}

static const char *file_named_by(const char *line)
{
    if (!fxb_path_ends_with(line, "`:"))
        return NULL;
    char *name = fxb_arena_copy(test_arena(), line, strlen(line) - 2);
    return strrchr(name, '`') + 1;
}

static struct block open_block(int line, const char *fence, const char *before)
{
    char *words = test_format("%s", fence + 3);
    struct block block = {.line = line, .text = "", .language = strsep(&words, " ")};
    block.suite = strsep(&words, " ");
    block.name = words;
    if (!block.suite && !is_in(&block, "sh") && !is_in(&block, "console"))
        block.file = file_named_by(before);
    return block;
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
            *block = open_block(number, line, before);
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

static void save(struct block *block)
{
    check_shell("mkdir -p '%s'", fxb_path_folder(test_arena(), block->file));
    test_write_text(block->file, block->text);
    block->watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    check(inotify_add_watch(block->watch, block->file, IN_OPEN) >= 0);
}

static bool was_opened(const struct block *block)
{
    struct inotify_event event;
    const bool opened = read(block->watch, &event, sizeof event) > 0 && event.mask & IN_OPEN;
    close(block->watch);
    return opened;
}

static void check_draws(const char *path, const struct block *block)
{
    test_write_text("example.json", block->text);
    const struct test_run run = check_shell_at(
        path, block->line,
        test_shell("fxbake validate example.json && fxbake bake example.json --at 0.4 -o -"));
    if (run.out_size < 8 || memcmp(run.out, run.out + 4, run.out_size - 4) == 0)
        test_fail_at(path, block->line, "this document draws one colour");
}

static void check_transcript(const char *path, const struct block *block)
{
    char *output = test_format("%s", block->text);
    const char *command = strsep(&output, "\n") + strlen("$ ");
    const char *got = test_shell("{ %s; } 2>&1", command).out;
    if (strcmp(got, output) != 0)
        test_fail_at(path, block->line, "the command prints: %s", got);
}

static void run_block(const char *path, struct block *block)
{
    if (block->suite) {
        if (test_shell("grep -rqE --exclude-dir node_modules 'example[ (\"]+%s([^a-z-]|$)' '%s/%s'",
                       block->name, FXB_SOURCE_DIR, block->suite)
                .status)
            test_fail_at(path, block->line, "%s does not run this block", block->suite);
    } else if (block->file) {
        save(block);
    } else if (is_in(block, "sh")) {
        test_write_text("example.sh", block->text);
        check_shell_at(path, block->line, test_shell("bash -e -o pipefail example.sh"));
    } else if (is_in(block, "console")) {
        check_transcript(path, block);
    } else if (is_in(block, "json")) {
        check_draws(path, block);
    } else if (!is_in(block, "text")) {
        test_fail_at(path, block->line, "nothing runs this block");
    }
}

static void examples_run(void **state)
{
    const struct page *page = *state;
    for (int i = 0; i < page->block_count; i++)
        run_block(page->path, &page->blocks[i]);
    for (int i = 0; i < page->block_count; i++)
        if (page->blocks[i].file && !was_opened(&page->blocks[i]))
            test_fail_at(page->path, page->blocks[i].line, "no command reads this file");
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

    const struct CMUnitTest tests[] = {TEST(links_resolve), TEST(the_readme_links_every_page)};
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    for (int i = 0; i < page_count; i++) {
        const struct CMUnitTest examples[] = {
            {name_of(&pages[i]), examples_run, test_enter_folder, NULL, &pages[i]}};
        failed += pages[i].block_count ? cmocka_run_group_tests(examples, NULL, NULL) : 0;
    }
    return failed != 0;
}
