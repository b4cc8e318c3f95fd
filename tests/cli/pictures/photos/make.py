#!/usr/bin/env python3
"""Writes the photos beside this file: one picture, as cameras and editors store it.

Needs numpy, Pillow and pillow-heif.
"""

from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image, ImageDraw

pillow_heif.register_heif_opener()
folder = Path(__file__).parent
picture = Image.new("RGB", (80, 112), (233, 233, 233))
draw = ImageDraw.Draw(picture)
draw.rectangle((0, 0, 31, 31), fill=(200, 30, 30))
# Slanted edges need the prediction modes that differ between kinds of sampling.
draw.ellipse((20, 50, 70, 100), fill=(20, 60, 160))

# Each is stored so that its orientation brings the picture back.
for orientation, stored in [
    (2, Image.Transpose.FLIP_LEFT_RIGHT),
    (4, Image.Transpose.FLIP_TOP_BOTTOM),
    (5, Image.Transpose.TRANSPOSE),
]:
    exif = Image.Exif()
    exif[274] = orientation
    picture.transpose(stored).save(folder / f"mirrored-{orientation}.heic", exif=exif.tobytes(), quality=80)
for chroma in (422, 444):
    picture.save(folder / f"chroma-{chroma}.heic", chroma=chroma, quality=80)
picture.save(folder / "stored-as-rgb.jpg", keep_rgb=True, quality=90, optimize=True)
picture.save(folder / "limited-range.heic", quality=80, full_range_flag=0, matrix_coefficients=1)

tones = np.asarray(picture) / 255
linear = np.where(tones <= 0.04045, tones / 12.92, ((tones + 0.055) / 1.055) ** 2.4)
to_bt2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]])
nits = linear @ to_bt2020.T * 203
power = (nits / 10_000) ** 0.1593017578125
pq = ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375
luminance = (nits / 1000) @ np.array([[0.2627], [0.678], [0.0593]])
scene = nits / 1000 * luminance ** (-0.2 / 1.2)
bright = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
hlg = np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)
for name, signal, transfer, chroma in [("pq", pq, 16, 420), ("hlg", hlg, 18, 422)]:
    pillow_heif.from_bytes("RGB;16", picture.size, (signal * 65535).astype("<u2").tobytes()).save(
        folder / f"hdr-{name}.heic",
        quality=80,
        chroma=chroma,
        color_primaries=9,
        transfer_characteristics=transfer,
        matrix_coefficients=9,
        full_range_flag=1,
    )
