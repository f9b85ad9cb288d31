#include "base/stage.h"

#include "base/aside.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { IDENTITY_SIZE = 40, MAX_EXTENSION = 16 };

struct folder {
    const char *real;     /* from fxb_folder_resolve */
    struct fxb_map files; /* the claimed ones, by name */
    struct fxb_aside *aside;
};

struct file {
    const char *path;
    const char *staged_path; /* NULL until a caller asks for it */
    struct folder *folder;
    uint64_t size, hash;
    int64_t equal_at; /* with is_equal: the destination's modification time when it was compared */
    int index;
    bool is_staged, is_equal, has_backup, is_published;
};

struct fxb_stage {
    pthread_mutex_t lock;
    struct fxb_arena *arena;
    struct fxb_map folders; /* by each spelling, the real one among them */
    struct fxb_map inputs;  /* their paths, by identity */
    struct fxb_buffer key;
    const char *diverted;
    struct file **files;
    struct fxb_aside **asides;
    const char **retired, **leftovers;
    struct fxb_staged_file *listed;
    int file_count, aside_count, retired_count;
};

struct fxb_stage *fxb_stage_create(void)
{
    struct fxb_stage *stage = fxb_alloc(1, sizeof *stage);
    pthread_mutex_init(&stage->lock, NULL);
    stage->arena = fxb_arena_create();
    return stage;
}

void fxb_stage_divert(struct fxb_stage *stage, const char *folder)
{
    stage->diverted = fxb_format(stage->arena, "%s", folder);
}

void fxb_stage_free(struct fxb_stage *stage)
{
    if (!stage)
        return;
    /* Newest first, since a folder made for an earlier one may hold a later one. */
    while (stage->aside_count)
        fxb_aside_free(stage->asides[--stage->aside_count]);
    free(stage->asides);
    free(stage->files);
    free(stage->retired);
    free(stage->leftovers);
    free(stage->listed);
    fxb_buffer_free(&stage->key);
    fxb_arena_free(stage->arena);
    pthread_mutex_destroy(&stage->lock);
    free(stage);
}

void fxb_stage_abandon_all(void)
{
    fxb_aside_abandon_all();
}

static bool cannot_write(const char *path, struct fxb_error *err)
{
    return fxb_fail(err, path, "cannot write the file: %s", strerror(errno));
}

/* Equal for every path and link to one file. */
static const char *identity_of(const struct stat *status, char text[IDENTITY_SIZE])
{
    snprintf(text, IDENTITY_SIZE, "%jx:%jx", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
    return text;
}

static const char *input_at(const struct fxb_stage *stage, const struct stat *status)
{
    char identity[IDENTITY_SIZE];
    return fxb_map_get(&stage->inputs, identity_of(status, identity));
}

static int64_t modified_at(const struct stat *status)
{
    return (int64_t)((uint64_t)status->st_mtim.tv_sec * 1000000000 +
                     (uint64_t)status->st_mtim.tv_nsec);
}

void fxb_stage_protect(struct fxb_stage *stage, const char *input)
{
    struct stat status;
    char identity[IDENTITY_SIZE];
    if (stat(input, &status) != 0)
        return;
    pthread_mutex_lock(&stage->lock);
    fxb_map_put(&stage->inputs, stage->arena,
                fxb_format(stage->arena, "%s", identity_of(&status, identity)),
                fxb_format(stage->arena, "%s", input));
    pthread_mutex_unlock(&stage->lock);
}

/* The folder that the first `length` characters name. NULL, with errno, if there can be none. */
static struct folder *find_folder(struct fxb_stage *stage, const char *path, size_t length)
{
    const char *spelling = memcpy(fxb_buffer_resize(&stage->key, length), path, length);
    struct folder *folder = fxb_map_get(&stage->folders, spelling);
    if (folder)
        return folder;
    const char *real = fxb_folder_resolve(stage->arena, spelling);
    if (!real)
        return NULL;
    folder = fxb_map_get(&stage->folders, real);
    if (!folder) {
        folder = FXB_NEW(stage->arena, struct folder, 1);
        folder->real = real;
        fxb_map_put(&stage->folders, stage->arena, real, folder);
    }
    fxb_map_put(&stage->folders, stage->arena, fxb_arena_copy(stage->arena, path, length), folder);
    return folder;
}

static struct folder *folder_of(struct fxb_stage *stage, const char *path)
{
    return find_folder(stage, path, (size_t)(fxb_path_name(path) - path));
}

static struct file *find_file(struct fxb_stage *stage, const char *path)
{
    const struct folder *folder = folder_of(stage, path);
    return folder ? fxb_map_get(&folder->files, fxb_path_name(path)) : NULL;
}

/* A path that is cut short here is too long for the system too. */
static const char *destination_of(const struct file *file, char path[PATH_MAX + 1])
{
    snprintf(path, PATH_MAX + 1, "%s/%s", file->folder->real, fxb_path_name(file->path));
    return path;
}

/* It keeps its extension, for writers and readers that go by that. */
static const char *aside_path_of(const struct file *file, const char *role, char path[PATH_MAX + 1])
{
    snprintf(path, PATH_MAX + 1, "%s/%s%d%.*s", fxb_aside_path(file->folder->aside), role,
             file->index, MAX_EXTENSION, fxb_path_extension(file->path));
    return path;
}

/* Sets status->st_mode to 0 when nothing is there. Allocates nothing. */
static bool check_replaceable(const struct fxb_stage *stage, const struct file *file,
                              struct stat *status, struct fxb_error *err)
{
    char path[PATH_MAX + 1];
    if (stat(destination_of(file, path), status) != 0) {
        status->st_mode = 0;
        return errno == ENOENT || cannot_write(file->path, err);
    }
    if (!S_ISREG(status->st_mode))
        return fxb_reject(err, file->path, "an output cannot replace a folder, pipe or device");
    const char *input = input_at(stage, status);
    if (!input)
        return true;
    fxb_error_set(err, FXB_BAD_INPUT, file->path, 0, "this output would replace the input \"%s\"",
                  input);
    return fxb_hint(err, "give the output another name");
}

static bool is_inside(const char *real, const char *folder)
{
    const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(real, folder, length) == 0 && (real[length] == '/' || !real[length]);
}

static bool check_within(struct fxb_stage *stage, const struct file *file, bool exists,
                         const char *within, struct fxb_error *err)
{
    const struct folder *bound = find_folder(stage, within, strlen(within));
    if (!bound)
        return cannot_write(file->path, err);
    char path[PATH_MAX + 1], target[PATH_MAX];
    if (is_inside(file->folder->real, bound->real) &&
        (!exists ||
         (realpath(destination_of(file, path), target) && is_inside(target, bound->real))))
        return true;
    fxb_error_set(err, FXB_BAD_INPUT, file->path, 0, "this output leaves the output folder \"%s\"",
                  within);
    return fxb_hint(err, "choose the folder with --out-dir, or the path with -o");
}

static bool claim(struct fxb_stage *stage, const char *path, const char *within,
                  struct fxb_error *err)
{
    struct file file = {.path = path, .folder = folder_of(stage, path), .index = stage->file_count};
    if (!file.folder)
        return cannot_write(path, err);
    if (fxb_map_get(&file.folder->files, fxb_path_name(path))) {
        fxb_error_set(err, FXB_BAD_INPUT, path, 0, "two outputs would be written to this path");
        return fxb_hint(err, "put {name} or {clip} in it, or give each its own");
    }
    struct stat status;
    if (!check_replaceable(stage, &file, &status, err) ||
        (within && !check_within(stage, &file, status.st_mode != 0, within, err)))
        return false;
    struct file *kept = FXB_NEW(stage->arena, struct file, 1);
    *kept = file;
    kept->path = fxb_arena_copy(stage->arena, path, strlen(path));
    fxb_map_put(&file.folder->files, stage->arena, fxb_path_name(kept->path), kept);
    *FXB_PUSH(stage->files, stage->file_count) = kept;
    return true;
}

bool fxb_stage_claim(struct fxb_stage *stage, const char *path, const char *within,
                     struct fxb_error *err)
{
    pthread_mutex_lock(&stage->lock);
    const bool ok = claim(stage, path, within, err);
    pthread_mutex_unlock(&stage->lock);
    return ok;
}

static bool make_aside(struct fxb_stage *stage, struct folder *folder)
{
    const char *beside =
        stage->diverted ? fxb_folder_resolve(stage->arena, stage->diverted) : folder->real;
    folder->aside = beside ? fxb_aside_create(beside) : NULL;
    if (folder->aside)
        *FXB_PUSH(stage->asides, stage->aside_count) = folder->aside;
    return folder->aside != NULL;
}

/* The claimed file, and where to write it. NULL on failure. */
static struct file *begin(struct fxb_stage *stage, const char *path, char staged[PATH_MAX + 1],
                          struct fxb_error *err)
{
    fxb_aside_block_if_abandoned();
    pthread_mutex_lock(&stage->lock);
    struct file *file = find_file(stage, path);
    const bool ok =
        file ? file->folder->aside || make_aside(stage, file->folder) || cannot_write(path, err)
             : fxb_fail(err, path, "this output was not declared before writing");
    pthread_mutex_unlock(&stage->lock);
    if (ok)
        aside_path_of(file, "new", staged);
    return ok ? file : NULL;
}

/* Comparing here, and not on publishing, shares the work among the writers' threads. */
static void record(struct fxb_stage *stage, struct file *file, const void *bytes, size_t size)
{
    char path[PATH_MAX + 1];
    struct stat status;
    const uint64_t hash = fxb_hash(bytes, size, 0);
    const bool is_equal = stat(destination_of(file, path), &status) == 0 &&
                          (size_t)status.st_size == size && fxb_file_holds(path, 0, bytes, size);
    pthread_mutex_lock(&stage->lock);
    file->size = size;
    file->hash = hash;
    file->is_equal = is_equal;
    file->equal_at = is_equal ? modified_at(&status) : 0;
    file->is_staged = true;
    pthread_mutex_unlock(&stage->lock);
}

bool fxb_stage_write(struct fxb_stage *stage, const char *path, const void *bytes, size_t size,
                     struct fxb_error *err)
{
    char staged[PATH_MAX + 1];
    struct file *file = begin(stage, path, staged, err);
    if (!file)
        return false;
    if (!fxb_file_create(staged, bytes, size))
        return cannot_write(path, err);
    record(stage, file, bytes, size);
    return true;
}

static const char *lasting_staged_path(struct fxb_stage *stage, struct file *file)
{
    char staged[PATH_MAX + 1];
    if (!file->staged_path) {
        aside_path_of(file, "new", staged);
        file->staged_path = fxb_arena_copy(stage->arena, staged, strlen(staged));
    }
    return file->staged_path;
}

bool fxb_stage_begin(struct fxb_stage *stage, const char *path, const char **staged_path,
                     struct fxb_error *err)
{
    char staged[PATH_MAX + 1];
    struct file *file = begin(stage, path, staged, err);
    if (!file)
        return false;
    pthread_mutex_lock(&stage->lock);
    *staged_path = lasting_staged_path(stage, file);
    pthread_mutex_unlock(&stage->lock);
    return true;
}

bool fxb_stage_commit(struct fxb_stage *stage, const char *path, struct fxb_error *err)
{
    char staged[PATH_MAX + 1];
    struct file *file = begin(stage, path, staged, err);
    if (!file)
        return false;
    const int fd = open(staged, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return cannot_write(path, err);
    const size_t size = (size_t)lseek(fd, 0, SEEK_END), mapped = size ? size : 1;
    void *bytes = mmap(NULL, mapped, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    if (bytes == MAP_FAILED)
        return cannot_write(path, err);
    record(stage, file, bytes, size);
    munmap(bytes, mapped);
    return true;
}

void fxb_stage_retire(struct fxb_stage *stage, const char *path)
{
    pthread_mutex_lock(&stage->lock);
    *FXB_PUSH(stage->retired, stage->retired_count) =
        fxb_arena_copy(stage->arena, path, strlen(path));
    pthread_mutex_unlock(&stage->lock);
}

int fxb_stage_files(struct fxb_stage *stage, const struct fxb_staged_file **files)
{
    int count = 0;
    pthread_mutex_lock(&stage->lock);
    *files = stage->listed =
        fxb_realloc(stage->listed, (size_t)stage->file_count, sizeof *stage->listed);
    for (int i = 0; i < stage->file_count; i++) {
        struct file *file = stage->files[i];
        if (file->is_staged)
            stage->listed[count++] = (struct fxb_staged_file){
                file->path, lasting_staged_path(stage, file), file->size, file->hash};
    }
    pthread_mutex_unlock(&stage->lock);
    return count;
}

int fxb_stage_count(struct fxb_stage *stage, int64_t *bytes)
{
    int count = 0;
    *bytes = 0;
    pthread_mutex_lock(&stage->lock);
    for (int i = 0; i < stage->file_count; i++) {
        count += stage->files[i]->is_staged;
        *bytes += (int64_t)stage->files[i]->size;
    }
    pthread_mutex_unlock(&stage->lock);
    return count;
}

int fxb_stage_leftovers(struct fxb_stage *stage, const char *const **paths)
{
    int count = 0;
    pthread_mutex_lock(&stage->lock);
    *paths = stage->leftovers =
        fxb_realloc(stage->leftovers, (size_t)stage->retired_count, sizeof *stage->leftovers);
    for (int i = 0; i < stage->retired_count; i++) {
        struct stat status;
        const char *path = stage->retired[i];
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && !input_at(stage, &status) &&
            !find_file(stage, path))
            stage->leftovers[count++] = path;
    }
    pthread_mutex_unlock(&stage->lock);
    return count;
}

static bool publish_file(const struct fxb_stage *stage, struct file *file, struct fxb_error *err)
{
    char staged[PATH_MAX + 1], backup[PATH_MAX + 1], path[PATH_MAX + 1];
    struct stat status;
    if (!check_replaceable(stage, file, &status, err))
        return false;
    if (status.st_mode && file->is_equal && file->equal_at == modified_at(&status))
        return true;
    destination_of(file, path);
    aside_path_of(file, "old", backup);
    /* With a hard link the name never stops existing, but not every file system has those. */
    file->has_backup = status.st_mode && (link(path, backup) == 0 || rename(path, backup) == 0);
    file->is_published = rename(aside_path_of(file, "new", staged), path) == 0;
    return file->is_published || cannot_write(file->path, err);
}

static void restore_file(const struct file *file)
{
    char backup[PATH_MAX + 1], path[PATH_MAX + 1];
    if (file->has_backup)
        rename(aside_path_of(file, "old", backup), destination_of(file, path));
    else if (file->is_published)
        unlink(destination_of(file, path));
}

bool fxb_stage_publish(struct fxb_stage *stage, struct fxb_error *err)
{
    const char *const *leftovers;
    const int leftover_count = fxb_stage_leftovers(stage, &leftovers);
    bool ok = true;
    int tried = 0;
    fxb_aside_hold();
    for (; ok && tried < stage->file_count; tried++)
        ok = !stage->files[tried]->is_staged || publish_file(stage, stage->files[tried], err);
    while (!ok && tried)
        restore_file(stage->files[--tried]);
    /* From the last, so that the next bake still finds an unbroken run if this one is killed. */
    for (int i = leftover_count - 1; ok && i >= 0; i--)
        if (unlink(leftovers[i]) != 0 && errno != ENOENT)
            ok = fxb_fail(err, leftovers[i], "cannot remove this leftover file: %s",
                          strerror(errno));
    fxb_aside_release();
    return ok;
}
