#include "platform/program/program.h"

#include <windows.h>

bool fxb_console_is_terminal(void)
{
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

int fxb_console_width(void)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;
    return GetConsoleScreenBufferInfo(GetStdHandle(STD_ERROR_HANDLE), &screen)
               ? screen.srWindow.Right - screen.srWindow.Left + 1
               : 0;
}

/* Drivers for Windows print nothing as they start. */
void fxb_console_mute(bool is_muted)
{
    (void)is_muted;
}
