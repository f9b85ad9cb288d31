#include "platform/process.h"

#include "platform/temporary_folder.h"
#include "platform/windows/system.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>

enum { STDIN, STDOUT, STDERR, STREAM_COUNT };
enum { COMMAND_SIZE = 4 * FXB_PATH_SIZE };

/* A tool runs in a temporary folder. */
const char fxb_tool_input[] = "input", fxb_tool_output[] = "output";

/* As the C library splits a command line: backslashes are doubled only before a quote. */
static bool join_arguments(const char *const *arguments, wchar_t command[COMMAND_SIZE])
{
    char text[COMMAND_SIZE], *to = text;
    for (; *arguments; arguments++) {
        if (2 * strlen(*arguments) + sizeof "\"\" " > (size_t)(text + sizeof text - to)) {
            errno = E2BIG;
            return false;
        }
        *to++ = '"';
        for (const char *at = *arguments; *at; at++) {
            const char after = at[strspn(at, "\\")];
            if (after == '"' || after == '\0')
                *to++ = '\\';
            *to++ = *at;
        }
        *to++ = '"';
        *to++ = arguments[1] ? ' ' : '\0';
    }
    return MultiByteToWideChar(CP_UTF8, 0, text, -1, command, COMMAND_SIZE) || fxb_windows_fail();
}

/* Windows itself would look in the working folder first, which holds the user's downloads. */
static bool find_program(const char *name, wchar_t path[FXB_WIDE_PATH_SIZE])
{
    if (strchr(name, '/'))
        return fxb_windows_path(name, path);
    wchar_t wide[MAX_PATH];
    const wchar_t *folders = _wgetenv(L"PATH");
    errno = ENOENT;
    return folders && MultiByteToWideChar(CP_UTF8, 0, name, -1, wide, MAX_PATH) &&
           SearchPathW(folders, wide, L".exe", FXB_WIDE_PATH_SIZE, path, NULL);
}

/* The child gets these streams and no other handle of ours. It ends when its job is closed. */
static bool spawn(const char *const *arguments, const wchar_t *folder, HANDLE streams[STREAM_COUNT],
                  size_t most_memory, struct fxb_child *out)
{
    wchar_t program[FXB_WIDE_PATH_SIZE], command[COMMAND_SIZE];
    if (!find_program(*arguments, program) || !join_arguments(arguments, command))
        return false;
    for (int i = 0; i < STREAM_COUNT; i++)
        SetHandleInformation(streams[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    _Alignas(max_align_t) char room[256];
    STARTUPINFOEXW start = {{.cb = sizeof start,
                             .dwFlags = STARTF_USESTDHANDLES,
                             .hStdInput = streams[STDIN],
                             .hStdOutput = streams[STDOUT],
                             .hStdError = streams[STDERR]},
                            (void *)room};
    PROCESS_INFORMATION process = {0};
    if (!InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &(SIZE_T){sizeof room}))
        return fxb_windows_fail();
    const bool ok =
        (UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                   streams, STREAM_COUNT * sizeof *streams, NULL, NULL) &&
         CreateProcessW(program, command, NULL, NULL, TRUE,
                        DETACHED_PROCESS | CREATE_SUSPENDED | EXTENDED_STARTUPINFO_PRESENT, NULL,
                        folder, &start.StartupInfo, &process)) ||
        fxb_windows_fail();
    DeleteProcThreadAttributeList(start.lpAttributeList);
    if (!ok)
        return false;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        .BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                            JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION |
                                            (most_memory ? JOB_OBJECT_LIMIT_PROCESS_MEMORY : 0),
        .ProcessMemoryLimit = most_memory};
    *out =
        (struct fxb_child){.pipe = -1, .handles = {process.hProcess, CreateJobObjectW(NULL, NULL)}};
    SetInformationJobObject(out->handles[1], JobObjectExtendedLimitInformation, &limits,
                            sizeof limits);
    AssignProcessToJobObject(out->handles[1], process.hProcess);
    ResumeThread(process.hThread);
    CloseHandle(process.hThread);
    return true;
}

/* Ends it once the time is up. */
static struct fxb_ending wait_for(struct fxb_child child, DWORD milliseconds)
{
    /* The statuses of exceptions start here. abort() gives 3. */
    const DWORD first_fault = 0x80000000, aborted = 3;
    DWORD status = first_fault;
    if (WaitForSingleObject(child.handles[0], milliseconds) != WAIT_OBJECT_0) {
        TerminateProcess(child.handles[0], first_fault);
        WaitForSingleObject(child.handles[0], INFINITE);
    }
    GetExitCodeProcess(child.handles[0], &status);
    CloseHandle(child.handles[0]);
    CloseHandle(child.handles[1]);
    if (status == FXB_OUT_OF_TIME_STATUS)
        return (struct fxb_ending){.kind = FXB_OUT_OF_TIME};
    return status >= first_fault || status == aborted
               ? (struct fxb_ending){.kind = FXB_KILLED}
               : (struct fxb_ending){FXB_EXITED, (int)status};
}

static const char *path_in(const char *folder, const char *name, char path[FXB_PATH_SIZE])
{
    snprintf(path, FXB_PATH_SIZE, "%s/%s", folder, name);
    return path;
}

/* A copy, since a file that is mapped cannot be removed. A log loses its carriage returns. */
static struct fxb_bytes copy_of(const char *path, size_t most, bool is_log)
{
    const struct fxb_bytes file = fxb_file_map(path);
    HANDLE memory = file.size && file.size <= most
                        ? CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0,
                                             (DWORD)file.size, NULL)
                        : NULL;
    char *copy = memory ? MapViewOfFile(memory, FILE_MAP_WRITE, 0, 0, 0) : NULL;
    size_t size = 0;
    for (size_t i = 0; copy && i < file.size; i++)
        if (!is_log || file.data[i] != '\r' || size == 0)
            copy[size++] = file.data[i];
    if (memory)
        CloseHandle(memory);
    fxb_file_unmap(file);
    return (struct fxb_bytes){copy, size};
}

static bool run_in(const char *folder, const struct fxb_tool *tool, struct fxb_tool_result *out)
{
    char path[FXB_PATH_SIZE];
    wchar_t wide[FXB_PATH_SIZE];
    if (!fxb_file_create(path_in(folder, fxb_tool_input, path), tool->input.data,
                         tool->input.size) ||
        !MultiByteToWideChar(CP_UTF8, 0, folder, -1, wide, FXB_PATH_SIZE))
        return false;
    HANDLE streams[STREAM_COUNT] = {
        fxb_windows_open(path, GENERIC_READ, FXB_SHARE_ALL, OPEN_EXISTING, 0)};
    path_in(folder, "log", path);
    for (int i = STDOUT; i <= STDERR; i++)
        streams[i] = fxb_windows_open(path, FILE_APPEND_DATA, FXB_SHARE_ALL, OPEN_ALWAYS, 0);
    struct fxb_child child;
    const bool ok = streams[STDIN] && streams[STDOUT] && streams[STDERR] &&
                    spawn(tool->arguments, wide, streams, tool->most_memory, &child);
    for (int i = 0; i < STREAM_COUNT; i++)
        if (streams[i])
            CloseHandle(streams[i]);
    if (!ok)
        return false;
    /* It is the time on the clock, so a busy machine is given more. */
    out->ending = wait_for(child, 3000 * (DWORD)tool->most_seconds);
    out->log = copy_of(path, tool->most_output, true);
    out->output = copy_of(path_in(folder, fxb_tool_output, path), tool->most_output, false);
    if (!out->output.size && out->ending.kind == FXB_EXITED && out->ending.status == 0)
        out->ending.kind = FXB_KILLED;
    return true;
}

int fxb_tool_run(const struct fxb_tool *tool, struct fxb_tool_result *out)
{
    *out = (struct fxb_tool_result){0};
    char folder[FXB_PATH_SIZE];
    struct fxb_temporary *temporary =
        fxb_disk_resolve(fxb_temporary_folder(), folder) ? fxb_temporary_create(folder) : NULL;
    const int problem = temporary && run_in(fxb_temporary_path(temporary), tool, out) ? 0 : errno;
    fxb_temporary_free(temporary);
    return problem;
}

int fxb_child_start(const char *const *arguments, struct fxb_child *out)
{
    HANDLE from_child, streams[STREAM_COUNT];
    if (!CreatePipe(&from_child, &streams[STDOUT], NULL, 1 << 20))
        return fxb_windows_fail(), errno;
    const int pipe = _open_osfhandle((intptr_t)from_child, _O_RDONLY | _O_BINARY);
    streams[STDIN] = fxb_windows_open("NUL", GENERIC_READ, FXB_SHARE_ALL, OPEN_EXISTING, 0);
    streams[STDERR] = fxb_windows_open("NUL", GENERIC_WRITE, FXB_SHARE_ALL, OPEN_EXISTING, 0);
    const int problem = pipe >= 0 && spawn(arguments, NULL, streams, 0, out) ? 0 : errno;
    for (int i = 0; i < STREAM_COUNT; i++)
        CloseHandle(streams[i]);
    if (problem && pipe >= 0)
        _close(pipe);
    out->pipe = pipe;
    return problem;
}

struct fxb_ending fxb_child_finish(struct fxb_child child, bool kills)
{
    /* A dying process closes its pipe a little before it has a status. */
    enum { DYING_MILLISECONDS = 500 };
    _close(child.pipe);
    return wait_for(child, kills ? DYING_MILLISECONDS : INFINITE);
}
