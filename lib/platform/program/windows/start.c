#include "platform/program/program.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

/* cmd.exe and PowerShell leave wildcards to the program, and with this the C library expands them.
 */
int _dowildcard = -1; /* NOLINT(bugprone-reserved-identifier) */

static UINT code_page;

static void restore_console(void)
{
    fflush(NULL);
    SetConsoleOutputCP(code_page);
}

void fxb_program_start(void)
{
    /* Lines end as on any other system, and each is one write. */
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    setvbuf(stderr, NULL, _IOFBF, 1 << 16);
    code_page = GetConsoleOutputCP();
    if (code_page && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);
    /* A build machine has no one to close a dialog. */
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    /* No library is loaded from the working folder. */
    SetDllDirectoryW(L"");
}
