#include "platform/clock.h"

#include <windows.h>

double fxb_now(void)
{
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

void fxb_sleep(int milliseconds)
{
    Sleep((DWORD)milliseconds);
}
