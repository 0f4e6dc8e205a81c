/* Preloaded into every process of a node, so that uname(2) names the simulated kernel and the disk is a server's.
 * It makes its own system calls and therefore fits the C library of any base image. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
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

/* Preflight asks for the room that NVIDIA's real files need, which the stand-ins never use. Mounts keep their size. */
#define OVERLAY 0x794c7630
#define MORE_BYTES (100L << 30)

int statvfs(const char *path, struct statvfs *answer)
{
    struct statfs real;
    long error = kernel(SYS_statfs, (long)path, (long)&real, 0);
    if (error < 0) {
        errno = -error;
        return -1;
    }
    long more = real.f_type == OVERLAY ? MORE_BYTES / real.f_frsize : 0;
    *answer = (struct statvfs){
        .f_bsize = real.f_bsize, .f_frsize = real.f_frsize, .f_flag = real.f_flags, .f_namemax = real.f_namelen,
        .f_blocks = real.f_blocks + more, .f_bfree = real.f_bfree + more, .f_bavail = real.f_bavail + more,
        .f_files = real.f_files, .f_ffree = real.f_ffree, .f_favail = real.f_ffree,
    };
    return 0;
}

int statvfs64(const char *path, struct statvfs64 *answer) __attribute__((alias("statvfs")));
