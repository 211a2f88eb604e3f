#!/usr/bin/env python3
"""Derive the embedded Han component trees from Gavin Grover's cjk-decomp. Needs `npm`.

It keeps the splits into two parts that do not share or cross strokes, for the characters of the stroke fonts.
"""

import unicodedata
from pathlib import Path

from make_decomposition import cjk_decomp

ROOT = Path(__file__).resolve().parent.parent
OUTPUT = ROOT / "crates/fontgen-parts/tables/han-trees.txt"
# A part that Unicode does not encode has a number below 100,000, and gets a private-use character.
PRIVATE_USE, NUMBERED = 0xF0000, 100_000
LAYOUTS = {
    "a": "⿰",
    "d": "⿱",
    "s": "⿴",
    "split": "⿴",
    "st": "⿵",
    "sb": "⿶",
    "sl": "⿷",
    "stl": "⿸",
    "str": "⿹",
    "sbl": "⿺",
    "sbr": "⿽",
}
# Repeats of one part, as the number of copies in each row.
ROWS = {"ra": [2], "r3a": [3], "rd": [1, 1], "r3d": [1, 1, 1], "r3tr": [1, 2], "r3gw": [2, 1], "r4sq": [2, 2]}


def name(part: str) -> str:
    return chr(PRIVATE_USE + int(part)) if part.isascii() else part


def splits() -> dict[str, str]:
    """Each part's layout and two children. Three or more children are nested."""
    entries = {
        name(key): (code.removesuffix("/t").removesuffix("/s"), [name(part) for part in parts])
        for key, (code, parts) in cjk_decomp().items()
        if key not in parts
    }
    table = {key: LAYOUTS[code] + "".join(parts) for key, (code, parts) in entries.items() if code in LAYOUTS}
    table |= {key: "⿰" + parts[0] * 2 for key, (code, parts) in entries.items() if code == "ra"}
    names = {split: key for key, split in sorted(table.items(), reverse=True)}
    unused = map(chr, range(PRIVATE_USE + NUMBERED, 0x10FFFE))

    def joined(layout: str, parts: list[str]) -> str:
        if len(parts) == 1:
            return parts[0]
        split = layout + parts[0] + joined(layout, parts[1:])
        if split not in names:
            names[split] = next(unused)
            table[names[split]] = split
        return names[split]

    for key, (code, parts) in entries.items():
        if code in ROWS:
            rows = [joined("⿰", parts * count) for count in ROWS[code]]
            layout, parts = ("⿱", rows) if len(rows) > 1 else ("⿰", parts * ROWS[code][0])
        elif code in LAYOUTS:
            layout = LAYOUTS[code]
        else:
            continue
        table[key] = layout + parts[0] + joined(layout, parts[1:]) if len(parts) > 1 else ""
    return {key: split for key, split in table.items() if split}


def main() -> None:
    table, kept = splits(), {}
    coverage = (ROOT / "assets/fontgen-assets-strokes/fonts").glob("*.txt")
    waiting = [character for path in coverage for character in path.read_text(encoding="utf-8")]
    while waiting:
        part = waiting.pop()
        # A compatibility ideograph is built like its usual form.
        if part not in kept and (split := table.get(part) or table.get(unicodedata.normalize("NFC", part))):
            kept[part] = split
            waiting += split[1:]
    OUTPUT.write_text("".join(f"{part}{kept[part]}\n" for part in sorted(kept)), encoding="utf-8", newline="\n")
    print(f"{len(kept)} splits")


if __name__ == "__main__":
    main()
