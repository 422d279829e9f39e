#!/usr/bin/env python3
"""Writes ink_table.c: how much of each pixel of a cell each ASCII character covers, and its shape at 8x16.

Usage: measure_ink.py DejaVuSansMono.ttf > ink_table.c   (needs Pillow)
"""
import sys

from PIL import Image, ImageDraw, ImageFont

COLUMNS: int = 4
ROWS: int = 8


def measure(font: ImageFont.FreeTypeFont, character: str) -> bytes:
    cell = Image.new("L", (round(font.getlength("M")), sum(font.getmetrics())))
    ImageDraw.Draw(cell).text((0, 0), character, 255, font)
    return cell.resize((COLUMNS, ROWS), Image.BOX).tobytes()


def draw(font: ImageFont.FreeTypeFont, character: str) -> bytes:
    cell = Image.new("1", (8, 16))
    ImageDraw.Draw(cell).text((0, 12), character, 1, font, anchor="ls")
    return cell.tobytes()


def main(font_path: str) -> None:
    font = ImageFont.truetype(font_path, 400)
    print(f"/* Made by measure_ink.py, from the font {font.getname()[0]}. */")
    print('#include "cell/ink_table.h"\n\nconst char INK_TABLE[INK_CHARACTERS][2 * CELL_POINTS + 1] = {')
    for code in range(0x20, 0x7F):
        print(f'    "{measure(font, chr(code)).hex()}", /* \'{chr(code)}\' */')
    print("};\n\nconst unsigned char FONT_BITMAPS[INK_CHARACTERS][FONT_ROWS + 1] = {")
    small = ImageFont.truetype(font_path, 13)
    for code in range(0x20, 0x7F):
        rows = "".join(f"\\x{row:02x}" for row in draw(small, chr(code)))
        print(f'    "{rows}", /* \'{chr(code)}\' */')
    print("};")


if __name__ == "__main__":
    main(sys.argv[1])
