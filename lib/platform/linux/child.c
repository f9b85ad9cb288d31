#include "platform/child.h"

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

static size_t first_memory;
static struct rlimit given_memory;

/* The bytes of addresses that the process has taken. */
static size_t mapped_memory(void)
{
    char pages[32];
    FILE *file = fopen("/proc/self/statm", "re");
    const bool is_known = file && fgets(pages, sizeof pages, file);
    if (file)
        fclose(file);
    return is_known ? strtoul(pages, NULL, 10) * (size_t)getpagesize() : SIZE_MAX / 2;
}

void fxb_child_begin(void)
{
    first_memory = mapped_memory();
    getrlimit(RLIMIT_AS, &given_memory);
    signal(SIGPROF, SIG_DFL);
    prctl(PR_SET_DUMPABLE, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    closefrom(FXB_CHILD_PIPE + 1);
}

void fxb_child_limit(int seconds, size_t memory)
{
    if (first_memory + memory < given_memory.rlim_cur)
        setrlimit(RLIMIT_AS, &(struct rlimit){first_memory + memory, given_memory.rlim_max});
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

void fxb_child_lift_memory_limit(void)
{
    setrlimit(RLIMIT_AS, &given_memory);
}
