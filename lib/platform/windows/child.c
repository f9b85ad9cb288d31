#include "platform/child.h"

#include "platform/windows/system.h"

#include <fcntl.h>
#include <io.h>
#include <psapi.h>
#include <stdatomic.h>
#include <stdio.h>

static HANDLE job;
static size_t first_memory;
static atomic_uint_fast64_t deadline = UINT64_MAX;

/* In tenths of a microsecond. */
static uint64_t time_used(void)
{
    FILETIME unused, kernel, user;
    GetProcessTimes(GetCurrentProcess(), &unused, &unused, &kernel, &user);
    return ((uint64_t)(kernel.dwHighDateTime + user.dwHighDateTime) << 32) + kernel.dwLowDateTime +
           user.dwLowDateTime;
}

/* A job's own limit on time is looked at only every few seconds. */
static DWORD WINAPI watch_time(void *unused)
{
    (void)unused;
    while (time_used() < deadline)
        Sleep(50);
    return (DWORD)TerminateProcess(GetCurrentProcess(), FXB_OUT_OF_TIME_STATUS);
}

void fxb_child_begin(void)
{
    PROCESS_MEMORY_COUNTERS counters = {0};
    K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    first_memory = counters.PagefileUsage;
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    SetConsoleCtrlHandler(NULL, TRUE);
    job = CreateJobObjectW(NULL, NULL);
    AssignProcessToJobObject(job, GetCurrentProcess());
    CreateThread(NULL, 0, watch_time, NULL, 0, NULL);
    /* The pipe comes as standard output, where a library might print. */
    _dup2(_fileno(stdout), FXB_CHILD_PIPE);
    _dup2(_fileno(stderr), _fileno(stdout));
}

static void limit_memory(DWORD flags, size_t bytes)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags = flags,
                                                   .ProcessMemoryLimit = bytes};
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

void fxb_child_limit(int seconds, size_t memory)
{
    limit_memory(JOB_OBJECT_LIMIT_PROCESS_MEMORY, first_memory + memory);
    deadline = time_used() + (uint64_t)seconds * 10000000;
}

void fxb_child_lift_memory_limit(void)
{
    limit_memory(0, 0);
}
