// Wine 8 lacks bcryptprimitives.dll, from which Rust takes random bytes on Windows 10 and later.

#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T length) {
    return RtlGenRandom(bytes, (ULONG)length);
}
