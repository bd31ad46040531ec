/* atomics.h - atomicAdd and its kin, for the block, the device and the system. */
#pragma once

#define __BC_ATOMIC(T, name, operation, scope) \
    __BC_DEVICE T name(T *address, T value) { return __builtin_atomic_##operation(address, value, scope); }
#define __BC_CAS(T, name, scope) \
    __BC_DEVICE T name(T *address, T compare, T value) { return __builtin_atomic_cas(address, compare, value, scope); }

#define __BC_ORDERED_ATOMICS(T, suffix, scope) \
    __BC_ATOMIC(T, atomicMin##suffix, min, scope) \
    __BC_ATOMIC(T, atomicMax##suffix, max, scope) \
    __BC_ATOMIC(T, atomicAnd##suffix, and, scope) \
    __BC_ATOMIC(T, atomicOr##suffix, or, scope) \
    __BC_ATOMIC(T, atomicXor##suffix, xor, scope)

#define __BC_INTEGER_ATOMICS(T, suffix, scope) \
    __BC_ORDERED_ATOMICS(T, suffix, scope) \
    __BC_ATOMIC(T, atomicAdd##suffix, add, scope) \
    __BC_ATOMIC(T, atomicExch##suffix, exchange, scope) \
    __BC_CAS(T, atomicCAS##suffix, scope)

#define __BC_ATOMICS(suffix, scope) \
    __BC_INTEGER_ATOMICS(int, suffix, scope) \
    __BC_INTEGER_ATOMICS(unsigned, suffix, scope) \
    __BC_INTEGER_ATOMICS(unsigned long long, suffix, scope) \
    __BC_ORDERED_ATOMICS(long long, suffix, scope) \
    __BC_ATOMIC(int, atomicSub##suffix, sub, scope) \
    __BC_ATOMIC(unsigned, atomicSub##suffix, sub, scope) \
    __BC_ATOMIC(unsigned, atomicInc##suffix, inc, scope) \
    __BC_ATOMIC(unsigned, atomicDec##suffix, dec, scope) \
    __BC_ATOMIC(float, atomicAdd##suffix, add, scope) \
    __BC_ATOMIC(double, atomicAdd##suffix, add, scope) \
    __BC_ATOMIC(float, atomicExch##suffix, exchange, scope)

__BC_ATOMICS(_block, 0)
__BC_ATOMICS(, 1)
__BC_ATOMICS(_system, 2)

__BC_CAS(unsigned short, atomicCAS, 1)
