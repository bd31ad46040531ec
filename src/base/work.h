/* work.h - limits on how long the compiler keeps trying. The fuzzers lower them, since many of their inputs loop. */
#ifndef BARRACUDA_BASE_WORK_H
#define BARRACUDA_BASE_WORK_H

#ifndef WORK_LIMIT_DIVISOR
#define WORK_LIMIT_DIVISOR 1
#endif
#define WORK_LIMIT(amount) ((amount) / WORK_LIMIT_DIVISOR)
#endif
