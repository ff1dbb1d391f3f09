#!/usr/bin/env python3
"""Packs a shader library that is written as DXIL text into a container, for machines without DXC."""

import argparse
import shutil
import struct
import subprocess
from pathlib import Path

LIBRARY_6_6 = 6 << 16 | 0x66


def words(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}I", *values)


def with_offsets(header_size: int, parts: dict[bytes, bytes]) -> bytes:
    """The offset of each part, and then each after its name and size."""
    offsets, body = [], b""
    for name, data in parts.items():
        offsets.append(header_size + 4 * len(parts) + len(body))
        body += name + words(len(data)) + data
    return words(*offsets) + body


def container(parts: dict[bytes, bytes]) -> bytes:
    body = with_offsets(32, parts)
    return b"DXBC" + bytes(16) + words(1, 32 + len(body), len(parts)) + body


def program(text: str) -> dict[bytes, bytes]:
    bitcode = subprocess.run(["llvm-as-22"], input=text.encode(), stdout=subprocess.PIPE, check=True).stdout
    return {b"DXIL": words(LIBRARY_6_6, 6 + len(bitcode) // 4) + b"DXIL" + words(0x106, 16, len(bitcode)) + bitcode}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("container", type=Path)
    paths = parser.parse_args()
    if not shutil.which("llvm-as-22"):
        parser.error("this needs llvm-as-22, from Debian's package llvm-22")
    paths.container.write_bytes(container(program(paths.text.read_text())))
