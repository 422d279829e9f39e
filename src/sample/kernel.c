#include "sample/kernel.h"

PackLabs KERNEL_COPIES(pack_labs);
WeighRegions KERNEL_COPIES(weigh_regions);
FillTile KERNEL_COPIES(fill_tile);
FindEdges KERNEL_COPIES(find_edges);

SampleKernel sample_kernel_find(KernelKind kind) {
    static PackLabs *const PACKERS[] = KERNEL_TABLE(pack_labs);
    static WeighRegions *const WEIGHERS[] = KERNEL_TABLE(weigh_regions);
    static FillTile *const FILLERS[] = KERNEL_TABLE(fill_tile);
    static FindEdges *const EDGE_FINDERS[] = KERNEL_TABLE(find_edges);
    const KernelKind set = kernel_kind_resolve(kind);
    return (SampleKernel){PACKERS[set], WEIGHERS[set], FILLERS[set], EDGE_FINDERS[set]};
}
