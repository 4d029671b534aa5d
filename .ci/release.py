#!/usr/bin/env python3
"""Builds target/mib-tui-VERSION-PLATFORM.tar.gz, which unpacks into a prefix such as ~/.local.

It holds the binary, the completions, the man pages, the manual, and the notices that the embedded
fonts, the sample table and the dependencies require.
"""

import json
import re
import shutil
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
COMPLETIONS = {
    "bash": "bash-completion/completions/mib-tui",
    "zsh": "zsh/site-functions/_mib-tui",
    "fish": "fish/vendor_completions.d/mib-tui.fish",
}
LICENCE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
Package = dict[str, Any]


def output(*command: str | Path) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def linked(packages: list[Package]) -> list[Package]:
    """The dependencies whose code is in the binary."""
    tree = output("cargo", "tree", "--locked", "--edges=normal,no-proc-macro", "--prefix=none")
    used = {tuple(line.split()[:2]) for line in tree.splitlines()[1:]}
    return [package for package in packages if (package["name"], f"v{package['version']}") in used]


def notices(packages: list[Package]) -> str:
    """Each package with its terms, and then each licence text once, with those it covers."""
    listed, covered = [], defaultdict(list)
    for package in packages:
        name = f"{package['name']} {package['version']}"
        origin = [*package["authors"], package["repository"]]
        listed.append(f"{name}: {package['license']}. {', '.join(filter(None, origin))}")
        for path in sorted(Path(package["manifest_path"]).parent.rglob("*")):
            if LICENCE_FILE.match(path.name) and path.is_file() and path.suffix != ".rs":
                covered[path.read_text(encoding="utf-8", errors="replace").strip()].append(name)
    opening = (
        "mib-tui contains these packages. `dejavu` holds its fonts. A package that ships no\n"
        "licence text is its authors' copyright, under the standard text of the licence named.\n"
    )
    parts = ["\n".join([opening, *listed])]
    parts += [f"For {', '.join(dict.fromkeys(names))}:\n\n{t}" for t, names in covered.items()]
    parts.append((ROOT / "assets/data/README.md").read_text(encoding="utf-8"))
    return f"\n\n{'-' * 80}\n\n".join(parts)


def fill(folder: Path, binary: Path, packages: list[Package]) -> None:
    (folder / "bin").mkdir(parents=True)
    shutil.copy(binary, folder / "bin")
    share = folder / "share"
    for shell, place in COMPLETIONS.items():
        write(share / place, output(binary, "completions", shell))
    write(share / "man/man1/mib-tui.1", output(binary, "man"))
    commands = output(binary, "--help").split("Commands:\n")[1].split("\n\n")[0]
    for command in set(re.findall(r"^  (\w+)", commands, re.MULTILINE)) - {"help"}:
        write(share / f"man/man1/mib-tui-{command}.1", output(binary, "man", command))
    manual = share / "doc/mib-tui"
    write(manual / "NOTICES.txt", notices(linked(packages)))
    shutil.copy(ROOT / "README.md", manual)
    for name in ["docs", "assets"]:
        shutil.copytree(ROOT / name, manual / name)


def main() -> None:
    output("cargo", "build", "--release", "--locked")
    platform = output("rustc", "--print=host-tuple").strip()
    arguments = ["--locked", "--format-version=1", f"--filter-platform={platform}"]
    metadata = json.loads(output("cargo", "metadata", *arguments))
    target = Path(metadata["target_directory"])
    binary = target / "release/mib-tui"
    name = "-".join([*output(binary, "--version").split(), platform])
    with tempfile.TemporaryDirectory() as scratch:
        fill(Path(scratch, name), binary, metadata["packages"])
        print(shutil.make_archive(str(target / name), "gztar", scratch, name))


if __name__ == "__main__":
    main()
