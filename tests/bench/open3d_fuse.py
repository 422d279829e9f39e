"""Fuses a folder in the 7-Scenes layout with Open3D, on one thread, and compares the mesh with another.

Usage: open3d_fuse.py FOLDER VOXEL OTHER.ply
Prints JSON: the seconds from reading the frames to writing the mesh, and the mean distance each way.
"""

import json
import os
import sys
import time
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"

import numpy as np
import open3d as o3d


def fuse(folder: Path, voxel: float) -> o3d.geometry.TriangleMesh:
    integration = o3d.pipelines.integration
    volume = integration.ScalableTSDFVolume(voxel, 4 * voxel, integration.TSDFVolumeColorType.RGB8)
    k = np.loadtxt(folder / "camera-intrinsics.txt")
    for path in sorted(folder.glob("*.depth.png")):
        stem = path.name.removesuffix(".depth.png")
        depth = o3d.io.read_image(str(path))
        color = o3d.io.read_image(str(next(folder.glob(stem + ".color.*"))))
        frame = o3d.geometry.RGBDImage.create_from_color_and_depth(color, depth, 1000, 4, False)
        height, width = np.asarray(depth).shape
        camera = o3d.camera.PinholeCameraIntrinsic(width, height, k[0, 0], k[1, 1], k[0, 2], k[1, 2])
        volume.integrate(frame, camera, np.linalg.inv(np.loadtxt(folder / (stem + ".pose.txt"))))
    return volume.extract_triangle_mesh()


def mean_distance(a: o3d.geometry.TriangleMesh, b: o3d.geometry.TriangleMesh) -> float:
    """From each vertex to the other's nearest, which is never less than to its surface."""
    clouds = [o3d.geometry.PointCloud(mesh.vertices) for mesh in (a, b)]
    return float(np.mean(clouds[0].compute_point_cloud_distance(clouds[1])))


def main() -> None:
    start = time.perf_counter()
    mesh = fuse(Path(sys.argv[1]), float(sys.argv[2]))
    o3d.io.write_triangle_mesh("open3d.ply", mesh)
    seconds = time.perf_counter() - start
    other = o3d.io.read_triangle_mesh(sys.argv[3])
    print(json.dumps({"seconds": seconds, "to_other": mean_distance(mesh, other), "back": mean_distance(other, mesh)}))


main()
