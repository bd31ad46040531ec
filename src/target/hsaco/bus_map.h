/* bus_map.h - the map by which GFX11 code knows that an address may lie across PCIe, where most atomics do not work.
 *
 * It has a 32-bit word for each granule of addresses, which is not zero if any memory there is the host's or another
 * GPU's. Granules that are far apart share a word, which can only cost time. The loader stores the map's address in a
 * variable of the code object. Under a loader that does not, all memory counts as the GPU's own. */
#ifndef BARRACUDA_HSACO_BUS_MAP_H
#define BARRACUDA_HSACO_BUS_MAP_H

#define BUS_MAP_VARIABLE "__barracuda_bus_map"
enum { BUS_GRANULE_BITS = 21, BUS_MAP_WORDS = 1 << 16 };
#endif
