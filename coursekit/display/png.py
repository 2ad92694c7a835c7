"""A quick PNG.

Pillow tries every filter on every row, which takes longer than drawing the picture. A plot is
mostly flat colour, which packs as well with no filter at all.
"""

import struct
import zlib

import numpy as np
from numpy.typing import NDArray


def png(pixels: NDArray[np.uint8]) -> bytes:
    """The file for an array of shape (height, width, 4): red, green, blue and opacity."""
    height, width, _ = pixels.shape
    rows = np.zeros((height, 1 + 4 * width), np.uint8)  # a row's first byte names its filter
    rows[:, 1:] = pixels.reshape(height, -1)
    header = struct.pack(">2I5B", width, height, 8, 6, 0, 0, 0)  # 8 bits for each of RGBA
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows.data, level=1), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
