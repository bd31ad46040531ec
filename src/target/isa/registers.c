/* registers.c - which registers an instruction reads and writes. */
#include "target/isa/registers.h"

static void note(RegisterRange *ranges, unsigned *count, RegisterRange range)
{
    if (range.count)
        ranges[(*count)++] = range;
}

void isa_footprint(const IsaInst *inst, Footprint *footprint)
{
    const IsaInfo *info = isa_info(inst->op);
    footprint->read_count = footprint->write_count = 0;
    for (unsigned i = 0; i < info->src_count; i++)
        note(footprint->reads, &footprint->read_count, registers_of(inst->src[i]));
    for (unsigned i = 0; i < info->dst_count; i++)
        note(footprint->writes, &footprint->write_count, registers_of(inst->dst[i]));
    note(footprint->reads, &footprint->read_count, (RegisterRange){SGPR_EXEC, isa_has(inst->op, ISA_READS_EXEC)});
    note(footprint->reads, &footprint->read_count, (RegisterRange){SGPR_SCC, isa_has(inst->op, ISA_READS_SCC)});
    note(footprint->reads, &footprint->read_count, (RegisterRange){SGPR_VCC, isa_has(inst->op, ISA_READS_VCC)});
    note(footprint->reads, &footprint->read_count, (RegisterRange){SGPR_M0, isa_has(inst->op, ISA_READS_M0)});
    note(footprint->writes, &footprint->write_count, (RegisterRange){SGPR_EXEC, isa_has(inst->op, ISA_WRITES_EXEC)});
    note(footprint->writes, &footprint->write_count, (RegisterRange){SGPR_SCC, isa_has(inst->op, ISA_WRITES_SCC)});
}
