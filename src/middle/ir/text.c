/* The vocabulary that the printer and the parser share. */
#include "middle/ir/text.h"

const char *const ir_type_names[] = {[IR_VOID] = "void",
                                     [IR_I1] = "i1",
                                     [IR_I8] = "i8",
                                     [IR_I16] = "i16",
                                     [IR_I32] = "i32",
                                     [IR_I64] = "i64",
                                     [IR_F32] = "f32",
                                     [IR_F64] = "f64",
                                     [IR_PTR] = "ptr",
                                     [IR_PTR_GLOBAL] = "ptr.global",
                                     [IR_PTR_CONSTANT] = "ptr.constant",
                                     [IR_PTR_SHARED] = "ptr.shared",
                                     [IR_PTR_PRIVATE] = "ptr.private",
                                     [IR_WORDS3] = "words3",
                                     [IR_WORDS4] = "words4",
                                     [IR_WORDS8] = "words8",
                                     [IR_WORDS16] = "words16",
                                     [IR_TYPE_COUNT] = NULL};

const char *const ir_flag_names[] = {"nsw",       "nuw",       "inbounds", "nonnull",  "contract", "volatile",
                                     "invariant", "divergent", "indirect", "lockstep", "ahead",    NULL};

const char *const ir_atomic_names[] = {
    [IR_ATOMIC_ADD] = "add",   [IR_ATOMIC_SUB] = "sub",   [IR_ATOMIC_SMIN] = "smin", [IR_ATOMIC_SMAX] = "smax",
    [IR_ATOMIC_UMIN] = "umin", [IR_ATOMIC_UMAX] = "umax", [IR_ATOMIC_AND] = "and",   [IR_ATOMIC_OR] = "or",
    [IR_ATOMIC_XOR] = "xor",   [IR_ATOMIC_INC] = "inc",   [IR_ATOMIC_DEC] = "dec",   [IR_ATOMIC_SWAP] = "swap",
    [IR_ATOMIC_CAS] = "cas",   [IR_ATOMIC_FADD] = "fadd", [IR_ATOMIC_COUNT] = NULL};

const char *const ir_scope_names[] = {
    [IR_SCOPE_BLOCK] = "block", [IR_SCOPE_DEVICE] = "device", [IR_SCOPE_SYSTEM] = "system", NULL};

const char *const ir_order_names[] = {[IR_ORDER_DEFAULT] = "default",
                                      [IR_ORDER_RELAXED] = "relaxed",
                                      [IR_ORDER_ACQUIRE] = "acquire",
                                      [IR_ORDER_RELEASE] = "release",
                                      [IR_ORDER_ACQ_REL] = "acq_rel",
                                      [IR_ORDER_SEQ_CST] = "seq_cst",
                                      NULL};

const char *const ir_linkage_names[] = {
    [IR_LINK_INTERNAL] = "internal", [IR_LINK_INLINE] = "inline", [IR_LINK_EXTERNAL] = "external", NULL};

const char *const ir_inlining_names[] = {
    [IR_INLINE_AUTO] = "autoinline", [IR_INLINE_ALWAYS] = "forceinline", [IR_INLINE_NEVER] = "noinline", NULL};

const char *const ir_purpose_names[] = {
    [IR_FOR_VALUE] = "value", [IR_FOR_COPY] = "copy", [IR_FOR_ATOMIC] = "atomic", [IR_FOR_GUESS] = "guess", NULL};

/* clang-format off */
const char *const ir_icmp_names[] = {
    "never", "ult", "eq",  "ule", "ugt", "ne",  "uge", "always",
    "",      "",    "",    "",    "",    "",    "",    "",
    "",      "slt", "",    "sle", "sgt", "",    "sge", "",       NULL};

const char *const ir_fcmp_names[] = {
    "never", "olt", "oeq", "ole", "ogt", "one", "oge", "ord",
    "uno",   "ult", "ueq", "ule", "ugt", "une", "uge", "always", NULL};
/* clang-format on */

bool ir_is_name_character(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '.' ||
           c == '$';
}
