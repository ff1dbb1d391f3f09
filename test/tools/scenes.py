"""Small glTF scenes."""

import base64
import json
import math
import struct
from typing import Any

Json = dict[str, Any]

# A square from -1 to 1 that faces +z, with the top left of its texture at its top left.
CORNERS = (-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0)
SQUARE = struct.pack("<12f12f8f6H", *CORNERS, *(0, 0, 1) * 4, 0, 1, 1, 1, 1, 0, 0, 0, 0, 1, 2, 0, 2, 3)

# A picture four pixels high then has a pixel for each unit of the plane z = 0.
CAMERA: Json = {"camera": 0, "translation": [0, 0, 2]}
THREE_IN_A_ROW: list[Json] = [CAMERA, *({"mesh": i, "translation": [3 * i - 3, 0, 0]} for i in range(3))]


def material(name: str, color: tuple[float, ...] = (1, 1, 1, 1), **more: Any) -> Json:
    return {"name": name, "pbrMetallicRoughness": {"baseColorFactor": color}, **more}


def textured(name: str, **more: Any) -> Json:
    return {"name": name, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, **more}


def data_uri(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def squares(materials: list[Json], nodes: list[Json], image: str = "", aspect: float = 0,
            angle: float = math.pi / 2) -> str:
    """Mesh i is the square in material i."""
    children = {child for node in nodes for child in node.get("children", [])}
    attributes = {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}
    perspective = {"yfov": angle, "znear": 0.1} | ({"aspectRatio": aspect} if aspect else {})
    scene: Json = {
        "asset": {"version": "2.0"},
        "extensionsUsed": sorted({name for material in materials for name in material.get("extensions", {})}),
        "scene": 0,
        "scenes": [{"nodes": [i for i in range(len(nodes)) if i not in children]}],
        "nodes": nodes,
        "cameras": [{"type": "perspective", "perspective": perspective}],
        "materials": materials,
        "meshes": [{"primitives": [{"attributes": attributes, "indices": 3, "material": i}]}
                   for i in range(len(materials))],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0]},
            {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 96, "componentType": 5126, "count": 4, "type": "VEC2"},
            {"bufferView": 0, "byteOffset": 128, "componentType": 5123, "count": 6, "type": "SCALAR"}],
        "bufferViews": [{"buffer": 0, "byteLength": len(SQUARE)}],
        "buffers": [{"byteLength": len(SQUARE), "uri": data_uri("application/octet-stream", SQUARE)}],
    }
    if image:
        scene |= {"images": [{"uri": image}], "samplers": [{"magFilter": 9728}],
                  "textures": [{"source": 0, "sampler": 0}]}
    return json.dumps(scene, indent=1)
