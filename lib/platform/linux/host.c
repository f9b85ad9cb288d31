#include "platform/host.h"

#include <math.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static void read_line(const char *path, char *line, int size)
{
    FILE *file = fopen(path, "re");
    if (!file || !fgets(line, size, file))
        line[0] = '\0';
    if (file)
        fclose(file);
}

/* The number in a cgroup's file, divided by a second one if there is any. "max" and -1, which both
 * mean no limit, give infinity, as does a missing file. */
static double read_limit(const char *path)
{
    char line[64], *rest;
    read_line(path, line, sizeof line);
    const double limit = strtod(line, &rest), period = strtod(rest, NULL);
    return limit > 0 ? limit / fmax(period, 1) : HUGE_VAL;
}

/* Under cgroup v2, the tightest of our group and its ancestors. */
static double unified_limit(const char *file)
{
    char group[512], path[600];
    read_line("/proc/self/cgroup", group, sizeof group);
    if (strncmp(group, "0::", 3) != 0)
        return HUGE_VAL;
    double limit = HUGE_VAL;
    for (char *end = strchrnul(group, '\n'); end; end = strrchr(group, '/')) {
        *end = '\0';
        snprintf(path, sizeof path, "/sys/fs/cgroup%s/%s", group + 3, file);
        limit = fmin(limit, read_limit(path));
    }
    return limit;
}

int fxb_usable_cores(void)
{
    cpu_set_t allowed;
    const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    /* With neither file this is not a number, which fmin passes over. */
    const double quota = read_limit("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") /
                         read_limit("/sys/fs/cgroup/cpu/cpu.cfs_period_us");
    return (int)ceil(fmin(cores, fmin(unified_limit("cpu.max"), quota)));
}

static double own_limit(unsigned resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? (double)limit.rlim_cur : HUGE_VAL;
}

size_t fxb_usable_memory(void)
{
    const double installed = (double)sysconf(_SC_PHYS_PAGES) * getpagesize();
    const double contained = fmin(unified_limit("memory.max"),
                                  read_limit("/sys/fs/cgroup/memory/memory.limit_in_bytes"));
    return (size_t)fmin(fmin(installed, contained),
                        fmin(own_limit(RLIMIT_AS), own_limit(RLIMIT_RSS)));
}
