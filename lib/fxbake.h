/* libfxbake: renders effect documents into memory, or to sequences, sheets and videos. */
#ifndef FXBAKE_H
#define FXBAKE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

const char *fxb_version(void);

/* The values are the program's exit statuses. */
enum fxb_code {
    FXB_OK = 0,
    FXB_FAILED = 1,    /* rendering or writing failed */
    FXB_BAD_INPUT = 2, /* bad usage or input; a shader error is bad input */
    FXB_DIFFERS = 3,   /* a check found a difference */
};

/* Holds copies of its text, so it outlives the document that it describes. */
struct fxb_error {
    enum fxb_code code;
    int line, column; /* from 1; 0 when unknown */
    char file[1024];  /* or the flag that gave the value; empty when the error has no place */
    char json_path[256];
    char message[2048];
    char hint[1024];
};

/* `file:line:column: error: path: message; hint`. Release it with free(). */
char *fxb_error_text(const struct fxb_error *err);

/* A frame is a set of planes, each a picture of four channels. */
enum fxb_plane {
    FXB_PLANE_COLOR,
    FXB_PLANE_NORMAL,
    FXB_PLANE_MOTION,
    FXB_PLANE_SIX_WAY_A,
    FXB_PLANE_SIX_WAY_B,
    FXB_PLANE_EMISSIVE,
    FXB_PLANE_DEPTH,
    FXB_PLANE_COUNT
};
enum fxb_channel_type { FXB_CHANNEL_UINT8, FXB_CHANNEL_UINT16, FXB_CHANNEL_HALF };
/* Raw is what a lone shader wrote, with its colour under alpha 0. The last is multiplied in linear
 * light, and then encoded as sRGB. */
enum fxb_alpha {
    FXB_ALPHA_STRAIGHT,
    FXB_ALPHA_PREMULTIPLIED,
    FXB_ALPHA_RAW,
    FXB_ALPHA_PREMULTIPLIED_LINEAR
};

/* A device, and what it has compiled and decoded. It draws on a thread of its own, so any thread
 * may call these, whatever its locale or its current OpenGL context. Calls on one renderer take
 * turns. On failure they set *err, and leave *out and the caller's pixels as they were. */
struct fxb_renderer;

/* `device` is as for --device; NULL is "auto". */
bool fxb_renderer_open(const char *device, struct fxb_renderer **out, struct fxb_error *err);
/* Close its documents first. Accepts NULL. */
void fxb_renderer_close(struct fxb_renderer *renderer);

/* One clip of a source. To change a value, open it again. */
struct fxb_document;

/* All but `source` may be NULL. Lists end with NULL. Nothing is needed after the call. */
struct fxb_document_params {
    const char *source; /* a file, or the name of a preset or effect */
    /* Is read in place of the file at `source`, which need not exist. Relative paths start from
     * that file's folder. */
    const char *text;
    const char *const *sets;    /* as for --set: "level=0.5" */
    const char *clip;           /* as for --clip; NULL is the first */
    const char *const *options; /* the flags for a document's keys: "size=64x64", "loop=true" */
};

struct fxb_document_info {
    int width, height, frames;
    double fps;
    bool loops;
    unsigned planes;            /* has 1 << plane for each that it can render */
    const char *const *clips;   /* the names of all the source's; ends with NULL */
    const char *const *notices; /* for the user; ends with NULL */
};

/* Where one plane of a frame goes. Zeros ask for 8-bit colour with straight alpha. */
struct fxb_pixels {
    enum fxb_plane plane;
    enum fxb_channel_type type; /* of red, green, blue and alpha, in the host's byte order */
    enum fxb_alpha alpha;
    void *data;       /* the top row */
    ptrdiff_t stride; /* bytes from a row to the one below it, which may be negative; 0: no gap */
};

/* Loads the source and compiles its own shaders. */
bool fxb_document_open(struct fxb_renderer *renderer, const struct fxb_document_params *params,
                       struct fxb_document **out, struct fxb_error *err);
/* Accepts NULL. */
void fxb_document_close(struct fxb_document *document);
/* The document owns the result. */
const struct fxb_document_info *fxb_document_describe(const struct fxb_document *document);
/* Frames count from 0, and may come in any order. One with a fraction lies between two. */
bool fxb_document_render(struct fxb_document *document, double frame,
                         const struct fxb_pixels *planes, int count, struct fxb_error *err);

/* One call's sources and options, as a command line gives them. A job runs once. */
struct fxb_job;

/* What a job is for, which decides the options that it takes. */
enum fxb_task {
    FXB_TASK_BAKE = 1,
    FXB_TASK_PACK = 2,
    FXB_TASK_VALIDATE = 4,
    FXB_TASK_LIST = 8,
    FXB_TASK_SHOW = 16,
    FXB_TASK_SCHEMA = 32,
    FXB_TASK_PREVIEW = 64,
};

struct fxb_option {
    const char *name;  /* "max-size" */
    char letter;       /* its short form, or 0 */
    const char *value; /* a word for its value, such as "SECONDS"; NULL if it only takes choices */
    const char *const *choices; /* NULL, or ends with NULL */
    bool is_switch;             /* alone it means "true", and no-NAME means "false" */
    const char *def;            /* the default, or NULL */
    const char *group, *help;
};

struct fxb_job *fxb_job_create(enum fxb_task task);
void fxb_job_free(struct fxb_job *job);
/* Ends with a NULL name. */
const struct fxb_option *fxb_job_options(const struct fxb_job *job);
/* An unknown name is an error that suggests a known one. */
bool fxb_job_find_option(const struct fxb_job *job, const char *name, const struct fxb_option **out,
                         struct fxb_error *err);
/* "output", "set" and "clip" add to a list; any other option keeps its last value. */
bool fxb_job_set(struct fxb_job *job, const char *name, const char *value, struct fxb_error *err);
/* Whether one of the command's own switches, such as "quiet", is on. */
bool fxb_job_is_on(const struct fxb_job *job, const char *name);
/* A SOURCE, an image or folder to pack, or a name to list or show. */
void fxb_job_add(struct fxb_job *job, const char *operand);

/* Called on the thread that runs the job, in the C locale. Any member may be NULL. */
struct fxb_listener {
    void (*error)(void *context, const struct fxb_error *err);
    void (*notice)(void *context, const char *source, const char *text);
    /* What belongs on standard output: a list, a description or the "json" report. A report of
     * more than 256 KiB comes in pieces, a call for each. */
    void (*data)(void *context, const char *text);
    void *context;
};

/* Goes on past a source that fails, and returns the gravest result. A preview with "watch" returns
 * only if it cannot go on. */
enum fxb_code fxb_job_run(struct fxb_job *job, const struct fxb_listener *listener);

struct fxb_status {
    int done, skipped, failed; /* sources; a skipped one was up to date */
    int64_t frames, total_frames;
    int64_t files, bytes;
    double seconds;
    char device[248]; /* empty until one is opened */
    /* While a simulation is stepped up to the next frame: the steps taken, of so many. Else 0. */
    int steps, total_steps;
};

/* Any thread may call these two while the job runs. */
struct fxb_status fxb_job_status(struct fxb_job *job);
/* Fails once a frame has taken longer than "timeout". Nothing can interrupt a shader, so the
 * caller must then call fxb_abandon and end the process. */
bool fxb_job_check_timeout(struct fxb_job *job, struct fxb_error *err);

/* Once the job has run: how many leftovers of earlier bakes it removed. The job owns their paths.
 */
int fxb_job_removed(const struct fxb_job *job, const char *const **paths);

/* Removes every job's unpublished files, for a process that is about to end. Any thread may call
 * it, but not a signal handler. */
void fxb_abandon(void);

/* For what concerns the whole process. Any member may be NULL, and any thread may call them. */
struct fxb_hooks {
    /* Called with true before a graphics driver starts, and with false after. Some drivers print to
     * standard error in between. */
    void (*driver)(bool is_starting);
    /* The process is about to exit with 1, as when memory has run out, and unpublished files have
     * been removed. Without this hook, the message goes to standard error. */
    void (*fatal)(const char *message);
};

/* Call it before anything else. */
void fxb_set_hooks(const struct fxb_hooks *hooks);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
