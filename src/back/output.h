/* output.h - the step from machine IR to the list of instructions that emission works on. */
#ifndef BARRACUDA_BACK_OUTPUT_H
#define BARRACUDA_BACK_OUTPUT_H
#include "back/emit/emit.h"
#include "back/mir/mir.h"

/* `fn` has been through all its passes. An instruction's serial is its place in `fn`, counted from 1. */
EmitFunction mir_output(const MirFunc *fn, Arena *arena);
#endif
