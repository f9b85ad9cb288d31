#include "platform/host.h"

#include <stdbool.h>
#include <windows.h>

int fxb_usable_cores(void)
{
    DWORD_PTR own = 0, all;
    GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
    /* A process that spans several groups of processors has no mask. */
    return own ? __builtin_popcountll(own) : (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

/* A container's limit is that of its job. */
size_t fxb_usable_memory(void)
{
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION job = {0};
    GlobalMemoryStatusEx(&status);
    QueryInformationJobObject(NULL, JobObjectExtendedLimitInformation, &job, sizeof job, NULL);
    const bool is_limited = job.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_JOB_MEMORY &&
                            job.JobMemoryLimit < status.ullTotalPhys;
    return is_limited ? job.JobMemoryLimit : status.ullTotalPhys;
}
