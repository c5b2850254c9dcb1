"""The mesh and skeleton of a right hand, which is WebXR's generic hand. Its wrist is at 0 and it points along y.

A pose is 23 numbers: the wrist's place from the gripped point; its pitch, roll and yaw; five angles of the thumb; and
for each finger the knuckle's bend, its spread, and the curl of the other two joints.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from pygltflib import GLTF2
from scipy.spatial.transform import Rotation

from .geometry import attitude

MESH = Path(__file__).parent / "mesh" / "right.glb"
JOINTS = 25
TIPS = np.array([4, 9, 14, 19, 24])  # These joints are the tips of the thumb and the four fingers.
CUT = -9.0  # The mesh is cut off at this y, where the arm is joined on.
UPRIGHT = np.array([[0, 0, 1], [0, -1, 0], [1, 0, 0]])  # This turns the file's axes into ours.


@dataclass(frozen=True)
class Rig:
    points: np.ndarray  # (n, 3)
    faces: np.ndarray  # (m, 3)
    weights: np.ndarray  # (n, 25): how much each point follows each joint
    rim: np.ndarray  # the numbers of the points around the cut, in order
    joints: np.ndarray  # (25, 3)
    axes: np.ndarray  # (25, 3, 3): each joint's own axes, as columns

    def bones(self, pose: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each bone's (25, 3, 3) rotation and (25, 3) shift from the mesh's own pose."""
        angles = np.zeros((3, JOINTS))
        angles[:, 1], angles[0, 2:4] = pose[6:9], pose[9:11]
        bend, spread, curl = pose[11:].reshape(4, 3).T
        knuckles = TIPS[1:] - 3
        angles[0, knuckles], angles[1, knuckles] = bend, spread
        angles[0, knuckles + 1], angles[0, knuckles + 2] = curl, 0.6 * curl
        own = Rotation.from_euler("xyz", angles.T * (-1, 1, 1)).as_matrix()
        own = self.axes @ own @ self.axes.transpose(0, 2, 1)
        pivots = self.joints[..., None] - own @ self.joints[..., None]
        turns, shifts = np.tile(attitude(*pose[3:6]), (JOINTS, 1, 1)), np.tile(pose[:3], (JOINTS, 1))
        for joints in (TIPS - 3, TIPS - 2, TIPS - 1, TIPS):
            shifts[joints] = shifts[joints - 1] + (turns[joints - 1] @ pivots[joints])[..., 0]
            turns[joints] = turns[joints - 1] @ own[joints]
        return turns, shifts

    def skeleton(self, pose: np.ndarray) -> np.ndarray:
        """Return the (25, 3) joints in this pose."""
        turns, shifts = self.bones(pose)
        return (turns @ self.joints[..., None])[..., 0] + shifts


@cache
def load_rig() -> Rig:
    file = GLTF2().load(MESH)
    primitive, nodes = file.meshes[0].primitives[0], file.nodes[:JOINTS]

    def read(accessor: int, kind: str, width: int) -> np.ndarray:
        view = file.bufferViews[file.accessors[accessor].bufferView]
        return np.frombuffer(file.binary_blob()[view.byteOffset :][: view.byteLength], kind).reshape(-1, width)

    def from_wrist(metres: np.ndarray) -> np.ndarray:
        return 1000 * (metres - nodes[0].translation) @ UPRIGHT.T

    # The file repeats the points along its texture's seams.
    repeated = from_wrist(read(primitive.attributes.POSITION, "f4", 3)).round(2)
    points, first, welded = np.unique(repeated, axis=0, return_index=True, return_inverse=True)
    weights = np.zeros((len(points), JOINTS))
    bones, shares = read(primitive.attributes.JOINTS_0, "u1", 4), read(primitive.attributes.WEIGHTS_0, "f4", 4)
    np.add.at(weights, (np.arange(len(points))[:, None], bones[first]), shares[first])
    faces = welded.ravel()[read(primitive.indices, "u2", 3)]
    faces = faces[(points[faces, 1] > CUT).all(1)]
    joints = from_wrist(np.array([node.translation for node in nodes]))
    axes = UPRIGHT @ Rotation.from_quat([node.rotation for node in nodes]).as_matrix()
    return Rig(points, faces, weights, _rim(points, faces), joints, axes)


def _rim(points: np.ndarray, faces: np.ndarray) -> np.ndarray:
    edges = {(face[i], face[(i + 1) % 3]) for face in faces.tolist() for i in range(3)}
    following = {start: end for start, end in edges if (end, start) not in edges}
    rim = [min(following, key=lambda number: points[number, 1])]
    while following[rim[-1]] != rim[0]:
        rim.append(following[rim[-1]])
    return np.array(rim)
