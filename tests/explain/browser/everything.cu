// Several files, calls, spills, an irreducible graph and a long listing.
namespace calls {
#include "../../cases/flow-recursion.cu"
}
namespace graph {
#include "../../cases/flow-irreducible.cu"
}
namespace spills {
#include "../../cases/pressure-divergent-loop.cu"
}
namespace shared {
#include "../../cases/kernel-sgemm-tiled.cu"
}
