/* libfxbake: renders effect documents to sequences, sprite sheets and videos. */
#ifndef FXBAKE_H
#define FXBAKE_H

#include <stdbool.h>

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

#endif
