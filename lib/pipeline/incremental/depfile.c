#include "pipeline/incremental/depfile.h"

#include "base/integer.h"
#include "base/path.h"
#include "base/search.h"
#include "platform/module.h"
#include "platform/names.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Neither Make nor Ninja has an escape for these. */
#define UNTRACKABLE ";*?'\"&|=()[%\\\t"
/* It stands for an input with such a name: a missing file makes every build ask fxbake. */
#define ALWAYS_MISSING "/nonexistent/untracked-input"

struct depfile {
    struct fxb_load load; /* for its arena and notices */
    struct fxb_buffer *text;
    char folder[FXB_PATH_SIZE];
    struct fxb_map listed; /* the inputs of the rule being written */
    struct fxb_map ruled;  /* those that have their empty rule */
    struct fxb_buffer empty_rules;
    const char *unwritable;
};

static void add_path(struct depfile *depfile, struct fxb_buffer *text, const char *path)
{
    if (strpbrk(path, "\r\n"))
        depfile->unwritable = path;
    /* A drive's colon stands as it is. */
    for (const char *rest = path + fxb_path_root(path); *path; path++) {
        fxb_buffer_text(text, strchr(path < rest ? " #" : " #:", *path) ? "\\"
                              : *path == '$' ? "$"
                                             : "");
        fxb_buffer_add(text, path, 1);
    }
}

static bool is_trackable(struct depfile *depfile, const char *path)
{
    const char *troublesome = strpbrk(path, UNTRACKABLE);
    if (troublesome)
        fxb_load_notice(&depfile->load,
                        "every build will run this command: Make and Ninja cannot track \"%s\", "
                        "because of its '%c'",
                        path, *troublesome);
    return !troublesome;
}

/* Nothing can stand in for a target. */
static void add_target(struct depfile *depfile, const char *path)
{
    const char *troublesome = strpbrk(path, UNTRACKABLE);
    if (troublesome)
        fxb_load_notice(&depfile->load, "Make or Ninja may not know \"%s\", because of its '%c'",
                        path, *troublesome);
    add_path(depfile, depfile->text, path);
}

/* Inputs are absolute, since CMake reads others from a folder of its own choosing. Each gets an
 * empty rule, so that Make goes on when one has been deleted. */
static void add_input(struct depfile *depfile, const char *name)
{
    struct fxb_arena *arena = depfile->load.arena;
    char *path =
        strcmp(name, ".") == 0 ? depfile->folder : fxb_path_join(arena, depfile->folder, name);
    if (!is_trackable(depfile, path))
        path = fxb_format(arena, ALWAYS_MISSING);
    if (fxb_map_get(&depfile->listed, path))
        return;
    fxb_map_put(&depfile->listed, arena, path, path);
    fxb_buffer_text(depfile->text, " \\\n  ");
    add_path(depfile, depfile->text, path);
    if (fxb_map_get(&depfile->ruled, path))
        return;
    fxb_map_put(&depfile->ruled, arena, path, path);
    add_path(depfile, &depfile->empty_rules, path);
    fxb_buffer_text(&depfile->empty_rules, ":\n");
}

/* A search, or a file that is listed for its absence, would make every build run. But its folder
 * changes when a file comes, and a stamp can be kept newer than a folder that the bake writes to.
 */
static void add_inputs(struct depfile *depfile, const struct fxb_entry *entry, bool has_stamp)
{
    struct fxb_arena *arena = depfile->load.arena;
    for (int i = 0; i < entry->inputs.count; i++) {
        const struct fxb_file *input = &entry->inputs.items[i];
        const char *path = input->path;
        if (input->hash ? !fxb_input_is_search(path) : fxb_file_exists(path)) {
            add_input(depfile, path);
        } else if (has_stamp) {
            path = input->hash ? fxb_search_folder(arena, path) : path;
            while (!fxb_file_exists(path) && strcmp(path, ".") != 0)
                path = fxb_path_folder(arena, path);
            add_input(depfile, path);
        }
    }
}

static void add_stamp_rule(struct depfile *depfile, const char *stamp,
                           const struct fxb_preflight *preflight)
{
    add_target(depfile, stamp);
    fxb_buffer_text(depfile->text, ":");
    for (int i = 0; i < preflight->count; i++)
        add_inputs(depfile, &preflight->entries[i], true);
    /* A built-in's file is the program. With no input at all, CMake would hand Ninja an empty
     * depfile, which Ninja takes for a missing one. */
    char program[FXB_PATH_SIZE];
    if (!depfile->empty_rules.size && fxb_program_path(program))
        add_input(depfile, program);
    fxb_buffer_text(depfile->text, "\n");
}

/* Ninja refuses a target that its build does not declare, so metadata and pages are left out. */
static void add_group_rule(struct depfile *depfile, const struct fxb_entry *leader)
{
    for (int i = 0; i < leader->main_files.count; i++) {
        fxb_buffer_text(depfile->text, i ? " " : "");
        add_target(depfile, leader->main_files.items[i]);
    }
    fxb_buffer_text(depfile->text, ":");
    depfile->listed = (struct fxb_map){0};
    for (const struct fxb_entry *member = leader; member; member = member->next_member)
        add_inputs(depfile, member, false);
    fxb_buffer_text(depfile->text, "\n");
}

bool fxb_depfile_print(struct fxb_job *job, const struct fxb_preflight *preflight,
                       struct fxb_buffer *text, struct fxb_error *err)
{
    const struct fxb_request *request = &job->request;
    struct depfile depfile = {.load = {.arena = job->arena}, .text = text};
    if (!fxb_working_folder(depfile.folder))
        return fxb_fail(err, request->depfile, "cannot find the working folder: %s",
                        strerror(errno));
    if (request->stamp)
        add_stamp_rule(&depfile, request->stamp, preflight);
    for (int i = 0; !request->stamp && i < preflight->count; i++)
        if (preflight->entries[i].main_files.count)
            add_group_rule(&depfile, &preflight->entries[i]);
    fxb_buffer_add(text, depfile.empty_rules.data, depfile.empty_rules.size);
    fxb_buffer_free(&depfile.empty_rules);
    fxb_job_notices(job, request->depfile, &depfile.load);
    return !depfile.unwritable ||
           fxb_reject(err, request->depfile, "cannot hold the line break in \"%s\"",
                      depfile.unwritable);
}

static bool is_input_line(struct fxb_bytes line)
{
    char start[sizeof "  C:/"];
    snprintf(start, sizeof start, "%.*s", (int)MIN(line.size, sizeof start - 1), line.data);
    return fxb_bytes_match(line, "  ") && fxb_path_root(start + 2) > 0;
}

/* Ninja and CMake read no comments, so it is known by its shape: each input stands alone on an
 * indented line, by its absolute path, and every other line ends with a rule's colon. */
bool fxb_depfile_is_ours(struct fxb_bytes file)
{
    bool is_continued = false, has_sign = false;
    for (const char *at = file.data, *end = at + file.size, *stop; at < end; at = stop + 1) {
        stop = memchr(at, '\n', (size_t)(end - at));
        if (!stop)
            return false;
        struct fxb_bytes line = {at, (size_t)(stop - at) - (stop > at && stop[-1] == '\r')};
        const bool is_input = is_continued;
        is_continued = fxb_bytes_hold(line, line.size - 2, " \\", 2);
        line.size -= is_continued ? 2 : 0;
        if (!(is_input ? is_input_line(line) : fxb_bytes_hold(line, line.size - 1, ":", 1)))
            return false;
        /* A built-in's outputs have no inputs. */
        char target[FXB_PATH_SIZE];
        const size_t size = MIN(line.size - 1, FXB_PATH_SIZE - 1);
        snprintf(target, sizeof target, "%.*s", (int)size, line.data + line.size - 1 - size);
        has_sign |= is_input || fxb_has_output_extension(target);
    }
    return has_sign;
}
