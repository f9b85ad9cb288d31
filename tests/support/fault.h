/* Runs the program with one thing going wrong, while it replaces the outputs in the folder "out".
 */
#ifndef FXB_TESTS_FAULT_H
#define FXB_TESTS_FAULT_H

#include "support/cli.h"

#define OUTPUTS                                                                                    \
    "-o out/f/ -o out/s.png -o out/s2.webp -o out/s3.tga -o out/s4.dds -o out/v.mp4 "              \
    "-o out/v.webm -o out/v.mov -o out/a.gif -o out/a.apng"
/* The padding changes once the old outputs are made, so that their metadata is replaced too. */
#define ENGINE_OUTPUTS                                                                             \
    "-o out/s.png --colors 4 --maps motion --meta unity,unreal,spine,cocos,gamemaker,godot "       \
    "--padding $(test -d old && echo 2 || echo 0)"
#define DEEP_OUTPUTS "-o out/f/%d.exr -o out/s.ktx --maps depth"
/* It needs no driver, so it is cheap enough to run hundreds of times. */
#define PACK "fxbake pack in --fps 10 -q -j 2 "
#define BAKE "fxbake bake a.json --frames 2 --set level=7 -q -j 2 "

/* See saboteur/saboteur.c. */
struct test_fault {
    const char *kind;
    int event;
    bool is_lasting;
    int code;
};

/* Makes the folders "old", with other pictures than the command's, and "new", with its own. Returns
 * how many events of the kind it has. */
int test_count_events(const char *kind, const char *command);
/* Starts from a copy of "old". */
struct test_run test_run_with(struct test_fault fault, const char *command);
/* The files must be all the new ones, or all the old ones with a status of 1 and this message. */
void check_outcome(struct test_fault fault, struct test_run run, const char *message);

#endif
