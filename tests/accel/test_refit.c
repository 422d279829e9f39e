/* After a refit, every box must be exactly the one round the triangles below it, found by brute force. */
#include "accel/blas_refit.h"
#include "base/random.h"
#include "support/check.h"
#include "support/export.h"

static Bounds check_subtree(const Blas *tree, BvhRef ref, const Primitives *elements) {
    Bounds all = bounds_empty();
    for (uint32_t i = 0; ref & BVH_LEAF && i < 3 * bvh_leaf_size(ref); i++) {
        const TriangleBlock *block = &tree->blocks[bvh_leaf_first(ref)];
        const Vec3 corner = elements->positions[elements->triangles[block->ids[i / 3]].vertex[i % 3]];
        for (int axis = 0; axis < 3; axis++)
            assert_near(block->corners[i % 3][axis][i / 3], vec3_axis(corner, axis), 0);
        all = bounds_with_point(all, corner);
    }
    for (uint32_t i = 0; !(ref & BVH_LEAF) && i < tree->bvh.nodes[ref].child_count; i++) {
        const BvhNode *node = &tree->bvh.nodes[ref];
        const Bounds child = check_subtree(tree, node->children[i], elements);
        for (int axis = 0; axis < 3; axis++) {
            assert_near(node->planes[axis][0][i], vec3_axis(child.min, axis), 0);
            assert_near(node->planes[axis][1][i], vec3_axis(child.max, axis), 0);
        }
        all = bounds_union(all, child);
    }
    return all;
}

TEST(a_refitted_tree_fits_its_moved_triangles_exactly) {
    static const size_t SIZES[] = {100, 10000};
    Pool *pool = pool_create(3, &(Error){""});
    Random random = {7, 0};
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        Export ring = export_ring(SIZES[i]);
        Primitives elements = {.positions = ring.positions, .triangles = ring.triangles, .count = ring.triangle_count};
        Arena arena = {0};
        Blas tree;
        assert_true(blas_build(elements, NULL, NULL, &arena, &tree));
        Vec3 *moved = ARENA_ARRAY(&arena, Vec3, ring.vertex_count);
        for (size_t k = 0; k < ring.vertex_count; k++)
            moved[k] = vec3_along(ring.positions[k], vec3(1, -2, 3), random_between(&random, 0, 1));
        elements.positions = moved;
        blas_refit(&tree, elements, pool);
        const Bounds all = check_subtree(&tree, tree.bvh.root, &elements);
        assert_true(vec3_equal(all.min, tree.bounds.min) && vec3_equal(all.max, tree.bounds.max));
        arena_free(&arena);
        export_free(&ring);
    }
    pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refitted_tree_fits_its_moved_triangles_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
