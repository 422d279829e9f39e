"""Prints the seconds that Open3D takes from two meshes in memory to the distance of each vertex of the first."""

import sys
import time

import open3d


def main(from_path: str, to_path: str) -> None:
    source = open3d.t.geometry.TriangleMesh.from_legacy(open3d.io.read_triangle_mesh(from_path))
    target = open3d.t.geometry.TriangleMesh.from_legacy(open3d.io.read_triangle_mesh(to_path))
    best = float("inf")
    largest = 0.0
    for _ in range(3):
        start = time.perf_counter()
        scene = open3d.t.geometry.RaycastingScene()
        scene.add_triangles(target)
        largest = float(scene.compute_distance(source.vertex["positions"]).numpy().max())
        best = min(best, time.perf_counter() - start)
    print(f'{{"seconds": {best}, "max": {largest}}}')


main(sys.argv[1], sys.argv[2])
