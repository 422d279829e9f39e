#include "cell/cuts.h"

FindCuts KERNEL_COPIES(find_cuts);

FindCuts *cut_finder(KernelKind kind) {
    static FindCuts *const FINDERS[] = KERNEL_TABLE(find_cuts);
    return FINDERS[kernel_kind_resolve(kind)];
}
