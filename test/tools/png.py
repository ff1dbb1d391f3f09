"""Just enough PNG for the tests."""

import struct
import zlib

Pixel = tuple[int, ...]
Picture = list[list[Pixel]]  # by rows, from the top

SIGNATURE = b"\x89PNG\r\n\x1a\n"


def encode_rgba(picture: Picture) -> bytes:
    rows = b"".join(b"\0" + bytes(value for pixel in row for value in pixel) for row in picture)
    file = SIGNATURE
    for kind, data in ((b"IHDR", struct.pack(">II", len(picture[0]), len(picture)) + b"\x08\x06\0\0\0"),
                       (b"IDAT", zlib.compress(rows)), (b"IEND", b"")):
        file += len(data).to_bytes(4, "big") + kind + data + zlib.crc32(kind + data).to_bytes(4, "big")
    return file


def predict(method: int, left: int, up: int, corner: int) -> int:
    if method == 4:
        return min((left, up, corner), key=lambda value: abs(left + up - corner - value))
    return (0, left, up, (left + up) // 2)[method]


def decode_rgb(file: bytes) -> Picture:
    assert file.startswith(SIGNATURE) and file[24:29] == b"\x08\x02\0\0\0", "not an 8-bit RGB PNG"
    width, height = struct.unpack(">II", file[16:24])
    compressed, offset = b"", len(SIGNATURE)
    while offset < len(file):
        length, kind = struct.unpack_from(">I4s", file, offset)
        if kind == b"IDAT":
            compressed += file[offset + 8:offset + 8 + length]
        offset += 12 + length

    data, pitch = zlib.decompress(compressed), 1 + 3 * width
    picture, above = [], [0] * (3 + 3 * width)
    for y in range(height):
        row = [0, 0, 0]
        for i, value in enumerate(data[y * pitch + 1:(y + 1) * pitch]):
            row.append((value + predict(data[y * pitch], row[i], above[i + 3], above[i])) % 256)
        picture.append([tuple(row[i:i + 3]) for i in range(3, len(row), 3)])
        above = row
    return picture
