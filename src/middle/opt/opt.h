/* opt.h - the optimiser's passes, a file each. driver/passes.def says what they do and why they run in their order.
 *
 * Every pass keeps which lanes reach a convergent operation together, and the results of float operations, but for
 * contraction where the source allows it. None makes a reducible graph irreducible. */
#ifndef BARRACUDA_OPT_OPT_H
#define BARRACUDA_OPT_OPT_H
#include "middle/ir/pass.h"

FunctionPass opt_expand_orders;
ModulePass opt_mark_parents;
ModulePass opt_lower_exits;
ModulePass opt_inline;
ModulePass opt_remove_unused;
ModulePass opt_share_tables;
ModulePass opt_absorb_calls;
ModulePass opt_expand_barriers;
ModulePass opt_find_uniform_params;

/* The clean-up that a pass asks for after it has copied code: lift, simplify, dead-code and cfg in turn, until no more
 * locals can be lifted. This and opt_lift_locals empty the scratch arena. */
bool opt_tidy(IrFunc *fn, const PassContext *context);

FunctionPass opt_lift_locals;
FunctionPass opt_split_locals;
FunctionPass opt_mem2reg;
FunctionPass opt_expose_locals;
FunctionPass opt_loop_tail_calls;
FunctionPass opt_simplify;
FunctionPass opt_simplify_cfg;
FunctionPass opt_remove_dead_code;
FunctionPass opt_remove_dead_stores;
FunctionPass opt_infer_spaces;
FunctionPass opt_number_values;
FunctionPass opt_convert_ifs;
FunctionPass opt_divide_by_constants;
FunctionPass opt_contract;
FunctionPass opt_mark_invariant_loads;
FunctionPass opt_sink;
FunctionPass opt_combine_atomics;
FunctionPass opt_reduce_products;
FunctionPass opt_prefetch;
FunctionPass opt_overlap_loads;
FunctionPass opt_load_early;
FunctionPass opt_thread_jumps;
FunctionPass opt_shape_addresses;
FunctionPass opt_step_between_addresses;

FunctionPass opt_rotate_loops;
FunctionPass opt_hoist;
FunctionPass opt_carry_in_registers;
FunctionPass opt_remove_dead_loops;
FunctionPass opt_unroll;
FunctionPass opt_unroll_partly;
FunctionPass opt_pipeline_loads;
FunctionPass opt_relieve_loops;
#endif
