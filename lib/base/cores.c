#include "base/pool.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void read_line(const char *path, char *line, int size)
{
    FILE *file = fopen(path, "re");
    if (!file || !fgets(line, size, file))
        line[0] = '\0';
    if (file)
        fclose(file);
}

/* "max" and -1, which both mean no quota, give infinity. */
static double share(const char *quota, const char *period)
{
    const double allowed = strtod(quota, NULL), every = strtod(period, NULL);
    return allowed > 0 && every > 0 ? allowed / every : HUGE_VAL;
}

/* Under cgroup v2, the tightest quota of our group and its ancestors. */
static double unified_quota(void)
{
    char group[512], path[600], line[64];
    read_line("/proc/self/cgroup", group, sizeof group);
    if (strncmp(group, "0::", 3) != 0)
        return HUGE_VAL;
    double cores = HUGE_VAL;
    for (char *end = strchrnul(group, '\n'); end; end = strrchr(group, '/')) {
        *end = '\0';
        snprintf(path, sizeof path, "/sys/fs/cgroup%s/cpu.max", group + 3);
        read_line(path, line, sizeof line);
        cores = fmin(cores, share(line, strchrnul(line, ' ')));
    }
    return cores;
}

int fxb_usable_cores(void)
{
    cpu_set_t allowed;
    const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    char quota[32], period[32];
    read_line("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", quota, sizeof quota);
    read_line("/sys/fs/cgroup/cpu/cpu.cfs_period_us", period, sizeof period);
    return (int)ceil(fmin(cores, fmin(unified_quota(), share(quota, period))));
}
