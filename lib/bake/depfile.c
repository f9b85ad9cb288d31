#include "bake/stamp.h"

#include "base/path.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct depfile {
    struct fxb_load load; /* for its arena and notices */
    struct fxb_buffer *text;
    char folder[PATH_MAX];
    struct fxb_map listed; /* the inputs of the rule being written */
    struct fxb_map ruled;  /* those that have their empty rule */
    struct fxb_buffer empty_rules;
    const char *unwritable;
};

static void add_path(struct depfile *depfile, struct fxb_buffer *text, const char *path)
{
    const char *troublesome = strpbrk(path, ";*?'\"&|=()[%\\\t");
    if (strpbrk(path, "\r\n"))
        depfile->unwritable = path;
    else if (troublesome)
        fxb_load_notice(&depfile->load, "Make or Ninja may not track \"%s\", because of its '%c'",
                        path, *troublesome);
    for (; *path; path++) {
        fxb_buffer_text(text, strchr(" #:", *path) ? "\\" : *path == '$' ? "$" : "");
        fxb_buffer_add(text, path, 1);
    }
}

/* Inputs are absolute, since CMake reads others from a folder of its own choosing. Each gets an
 * empty rule, so that Make goes on when one has been deleted. */
static void add_input(struct depfile *depfile, const char *name)
{
    struct fxb_arena *arena = depfile->load.arena;
    char *path = fxb_path_join(arena, depfile->folder, name);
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

static void add_inputs(struct depfile *depfile, const struct fxb_entry *entry)
{
    /* A file that is listed for its absence would make every build run. */
    for (int i = 0; i < entry->inputs.count; i++)
        if (entry->inputs.items[i].hash || fxb_file_exists(entry->inputs.items[i].path))
            add_input(depfile, entry->inputs.items[i].path);
}

static void add_stamp_rule(struct depfile *depfile, const char *stamp,
                           const struct fxb_survey *survey)
{
    add_path(depfile, depfile->text, stamp);
    fxb_buffer_text(depfile->text, ":");
    for (int i = 0; i < survey->count; i++)
        add_inputs(depfile, &survey->entries[i]);
    /* A built-in's file is the program. With no input at all, CMake would hand Ninja an empty
     * depfile, which Ninja takes for a missing one. */
    char program[PATH_MAX];
    if (!depfile->empty_rules.size && realpath("/proc/self/exe", program))
        add_input(depfile, program);
    fxb_buffer_text(depfile->text, "\n");
}

/* Ninja refuses a target that its build does not declare, so metadata and pages are left out. */
static void add_group_rule(struct depfile *depfile, const struct fxb_entry *leader)
{
    for (int i = 0; i < leader->main_files.count; i++) {
        fxb_buffer_text(depfile->text, i ? " " : "");
        add_path(depfile, depfile->text, leader->main_files.items[i]);
    }
    fxb_buffer_text(depfile->text, ":");
    depfile->listed = (struct fxb_map){0};
    for (const struct fxb_entry *member = leader; member; member = member->next_member)
        add_inputs(depfile, member);
    fxb_buffer_text(depfile->text, "\n");
}

bool fxb_depfile_print(struct fxb_job *job, const struct fxb_survey *survey,
                       struct fxb_buffer *text, struct fxb_error *err)
{
    const struct fxb_request *request = &job->request;
    struct depfile depfile = {.load = {.arena = job->arena}, .text = text};
    if (!getcwd(depfile.folder, sizeof depfile.folder))
        return fxb_fail(err, request->depfile, "cannot find the working folder: %s",
                        strerror(errno));
    if (request->stamp)
        add_stamp_rule(&depfile, request->stamp, survey);
    for (int i = 0; !request->stamp && i < survey->count; i++)
        if (survey->entries[i].main_files.count)
            add_group_rule(&depfile, &survey->entries[i]);
    fxb_buffer_add(text, depfile.empty_rules.data, depfile.empty_rules.size);
    fxb_buffer_free(&depfile.empty_rules);
    fxb_job_notices(job, request->depfile, &depfile.load);
    return !depfile.unwritable ||
           fxb_reject(err, request->depfile, "cannot hold the line break in \"%s\"",
                      depfile.unwritable);
}
