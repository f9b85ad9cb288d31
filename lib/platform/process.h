/* Running other programs, with no shell. */
#ifndef FXB_PLATFORM_PROCESS_H
#define FXB_PLATFORM_PROCESS_H

#include "platform/file.h"

/* How a process ended. */
struct fxb_ending {
    enum fxb_ending_kind { FXB_EXITED, FXB_OUT_OF_TIME, FXB_KILLED } kind;
    int status; /* if it exited */
};

/* For the arguments of a tool: the names by which it opens its input and its output. */
extern const char fxb_tool_input[], fxb_tool_output[];

/* A program that turns one file into another. */
struct fxb_tool {
    const char *const *arguments; /* first its path, or its name on the PATH; ends with NULL */
    struct fxb_bytes input;       /* also its standard input */
    int most_seconds;             /* of the processor's time */
    size_t most_memory, most_output;
};

struct fxb_tool_result {
    struct fxb_ending ending;
    struct fxb_bytes output, log; /* the log is all that it printed; fxb_file_unmap releases each */
};

/* Waits for it to end. Returns 0, or the errno of why it could not run. */
int fxb_tool_run(const struct fxb_tool *tool, struct fxb_tool_result *out);

/* A program of ours, which answers through a pipe and calls what child.h has. */
struct fxb_child {
    int pipe; /* for fxb_file_read */
    int id;   /* this and the rest are the system's business */
    void *handles[2];
};

/* `arguments` starts with its path and ends with NULL. It has no standard streams, and takes no
 * signal that is meant for us. Returns 0 or an errno. */
int fxb_child_start(const char *const *arguments, struct fxb_child *out);
/* Closes the pipe and waits. One that is already dying keeps its own ending, even with `kills`. */
struct fxb_ending fxb_child_finish(struct fxb_child child, bool kills);

#endif
