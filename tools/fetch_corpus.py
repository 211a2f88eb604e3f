#!/usr/bin/env python3
"""Fetch the fonts of corpus/fonts.tsv by package name and check their hashes.

Needs `apt-get` with Debian 12's package lists, `dpkg-deb` and `npm`. Each font lands in
FOLDER/PACKAGE/PATH, beside a copy of the table, which is where `fontgen dataset` looks.
"""

import argparse
import csv
import hashlib
import io
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections import defaultdict
from pathlib import Path

TABLE = Path(__file__).resolve().parent.parent / "corpus" / "fonts.tsv"

Row = dict[str, str]


def download(source: str, package: str, version: str) -> tarfile.TarFile:
    """The files of one package."""
    with tempfile.TemporaryDirectory() as scratch:

        def run(*command: str) -> bytes:
            return subprocess.run(command, cwd=scratch, check=True, capture_output=True).stdout

        if source == "debian":
            run("apt-get", "download", package)
            archive = run("dpkg-deb", "--fsys-tarfile", str(next(Path(scratch).iterdir())))
        else:
            run("npm", "pack", f"{package}@{version}")
            archive = next(Path(scratch).iterdir()).read_bytes()
    return tarfile.open(fileobj=io.BytesIO(archive))


def destination(folder: Path, row: Row) -> Path:
    return folder / row["package"] / row["path"]


def is_intact(folder: Path, row: Row) -> bool:
    path = destination(folder, row)
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == row["sha256"]


def fetch(folder: Path, rows: list[Row]) -> None:
    """Write the fonts that `rows` name, all from one package."""
    with download(rows[0]["source"], rows[0]["package"], rows[0]["version"]) as archive:
        members = {member.name.removeprefix("./").removeprefix("package/"): member for member in archive}
        for row in rows:
            member = members.get(row["path"].removeprefix("package/"))
            if member and (content := archive.extractfile(member)):
                path = destination(folder, row)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.read())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path("data/corpus"))
    folder: Path = parser.parse_args().folder

    packages: dict[str, list[Row]] = defaultdict(list)
    with TABLE.open(encoding="utf-8", newline="") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            packages[row["package"]].append(row)

    failed = False
    for package, rows in packages.items():
        if all(is_intact(folder, row) for row in rows):
            continue
        print(f"fetching {package}", file=sys.stderr)
        try:
            fetch(folder, rows)
        except subprocess.CalledProcessError as error:
            print(f"{package}: {error.stderr.decode().strip()}", file=sys.stderr)
        for row in rows:
            if not is_intact(folder, row):
                print(f"{package}: {row['path']} is missing or has another hash", file=sys.stderr)
                destination(folder, row).unlink(missing_ok=True)
                failed = True
    if not failed:
        shutil.copyfile(TABLE, folder / TABLE.name)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
