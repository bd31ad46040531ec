// Several files, calls, spills, an irreducible graph and a long listing.
namespace calls {
#include "../../../programs/cases/flow-recursion.cu"
}
namespace graph {
#include "../../../programs/cases/flow-irreducible.cu"
}
namespace spills {
#include "../../../programs/cases/pressure-divergent-loop.cu"
}
namespace shared {
#include "../../../programs/cases/kernel-sgemm-tiled.cu"
}
