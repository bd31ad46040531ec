/* sys/types.h - the typedefs of POSIX and of the GNU C library. */
#pragma once
#include <stddef.h>

#define _SYS_TYPES_H 1
typedef unsigned char u_char, u_int8_t, __uint8_t;
typedef unsigned short ushort, u_short, u_int16_t, __uint16_t;
typedef unsigned uint, u_int, u_int32_t, __uint32_t;
typedef unsigned long ulong, u_long, u_int64_t, __uint64_t;
typedef signed char int8_t, __int8_t;
typedef short int16_t, __int16_t;
typedef int int32_t, __int32_t;
typedef long int64_t, __int64_t;
typedef long ssize_t, off_t, off64_t, time_t, clock_t, suseconds_t;
typedef int pid_t, key_t, clockid_t;
typedef unsigned uid_t, gid_t, id_t, mode_t, useconds_t;
typedef unsigned long dev_t, ino_t, pthread_t;

#define __timeval_defined 1
struct timeval { time_t tv_sec; suseconds_t tv_usec; };
#define _STRUCT_TIMESPEC 1
struct timespec { time_t tv_sec; long tv_nsec; };
