"""Writes binary glTF."""

import json
import struct
import zlib
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from shapes import Mesh, Vector, cross, unit
from textures import Texture

FLOAT, UNSIGNED_INT = 5126, 5125


def png(texture: Texture, side: int) -> bytes:
    def row(y: int) -> bytes:
        texels = (texture((x + 0.5) / side, (y + 0.5) / side) for x in range(side))
        return b"\0" + bytes(round(255 * value) for texel in texels for value in texel)

    chunks = [b"IHDR" + struct.pack(">II5B", side, side, 8, 6, 0, 0, 0),
              b"IDAT" + zlib.compress(b"".join(map(row, range(side)))), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)


def pose(position: Vector, up: Vector = (0, 1, 0), front: Vector = (0, 0, 1), scale: float = 1) -> list[float]:
    """A matrix that turns y to `up`, and z as near to `front` as it then can."""
    right = unit(cross(up, front))
    axes = (right, unit(up), cross(right, unit(up)))
    return [*(value * scale for axis in axes for value in (*axis, 0)), *position, 1]


class Gltf:
    def __init__(self) -> None:
        self.lists: dict[str, list[Any]] = defaultdict(list)
        self.binary = bytearray()

    def add(self, kind: str, **item: Any) -> int:
        self.lists[kind].append(item)
        return len(self.lists[kind]) - 1

    def view(self, data: bytes) -> int:
        offset = len(self.binary)
        self.binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data))

    def vectors(self, items: Sequence[Vector]) -> int:
        size = len(items[0])
        view = self.view(struct.pack(f"<{size * len(items)}f", *(value for item in items for value in item)))
        return self.add("accessors", bufferView=view, componentType=FLOAT, count=len(items), type=f"VEC{size}",
                        min=list(map(min, zip(*items))), max=list(map(max, zip(*items))))

    def texture(self, texture: Texture, side: int) -> int:
        image = self.add("images", bufferView=self.view(png(texture, side)), mimeType="image/png")
        return self.add("textures", source=image)

    def material(self, name: str, color: Vector = (1, 1, 1), roughness: float = 1, metallic: float = 0,
                 texture: int | None = None, glass: bool = False, holes: bool = False) -> int:
        surface: dict[str, Any] = dict(baseColorFactor=(*color, 1), roughnessFactor=roughness, metallicFactor=metallic)
        if texture is not None:
            surface["baseColorTexture"] = {"index": texture}
        return self.add("materials", name=name, pbrMetallicRoughness=surface, doubleSided=True,
                        alphaMode="MASK" if holes else "OPAQUE",
                        extensions={"KHR_materials_transmission": {"transmissionFactor": float(glass)}})

    def place(self, mesh: Mesh, material: int, *poses: list[float]) -> None:
        """Adds an instance for each pose, or one that stays where the mesh is."""
        sources = {"POSITION": mesh.positions, "NORMAL": mesh.normals, "TEXCOORD_0": mesh.uvs}
        attributes = {name: self.vectors(items) for name, items in sources.items() if items}
        indices = self.add("accessors", bufferView=self.view(struct.pack(f"<{len(mesh.indices)}I", *mesh.indices)),
                           componentType=UNSIGNED_INT, count=len(mesh.indices), type="SCALAR")
        index = self.add("meshes", primitives=[dict(attributes=attributes, indices=indices, material=material)])
        for matrix in poses or [pose((0, 0, 0))]:
            self.add("nodes", mesh=index, matrix=matrix)

    def camera(self, position: Vector, back: Vector, vertical_angle: float) -> None:
        camera = self.add("cameras", type="perspective", perspective=dict(yfov=vertical_angle, znear=0.01))
        self.add("nodes", camera=camera, matrix=pose(position, cross(back, cross((0, 1, 0), back)), back))

    def glb(self) -> bytes:
        text = json.dumps(dict(
            self.lists, asset={"version": "2.0"}, extensionsUsed=["KHR_materials_transmission"], scene=0,
            scenes=[{"nodes": list(range(len(self.lists["nodes"])))}], buffers=[{"byteLength": len(self.binary)}]))
        chunks = ((b"JSON", text.encode() + b" " * (-len(text) % 4)), (b"BIN\0", bytes(self.binary)))
        body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks)
        return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body
