/* Preloaded into every process of a node, so that uname(2) names the simulated kernel.
 * It makes its own system calls and therefore fits the C library of any base image. */
#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/utsname.h>

static long kernel(long number, long first, long second, long third)
{
#ifdef __aarch64__
    register long x8 __asm__("x8") = number, result __asm__("x0") = first, x1 __asm__("x1") = second, x2 __asm__("x2") = third;
    __asm__ volatile("svc 0" : "+r"(result) : "r"(x8), "r"(x1), "r"(x2) : "memory");
#else
    long result;
    __asm__ volatile("syscall" : "=a"(result) : "a"(number), "D"(first), "S"(second), "d"(third) : "rcx", "r11", "memory");
#endif
    return result;
}

int uname(struct utsname *name)
{
    if (kernel(SYS_uname, (long)name, 0, 0) < 0)
        return -1;
    long file = kernel(SYS_openat, AT_FDCWD, (long)"/proc/sys/kernel/osrelease", O_RDONLY);
    if (file >= 0) {
        long size = kernel(SYS_read, file, (long)name->release, sizeof name->release);
        if (size > 0)
            name->release[size - 1] = 0;
        kernel(SYS_close, file, 0, 0);
    }
    return 0;
}
