#!/usr/bin/env python3
"""Builds an archive and a wheel for each platform, and their checksums, in target/dist.

It needs rustup and Python 3.11 or later, and has been run on Linux. It fetches Zig, which compiles
the allocator and links every target, so no SDK is needed. After an interruption it compiles only
what is missing.

Every file holds the notices that the fonts and the dependencies require. An archive also holds the
manual and the completions. Windows gets a zip. The others add man pages, and unpack into a prefix:

    tar -xf mib-tui-*.tar.gz -C ~/.local --strip-components 1
"""

import argparse
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["package"]
TARGET_FOLDER = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
DIST = TARGET_FOLDER / "dist"
TOOLS = TARGET_FOLDER / "release-tools"
REQUIREMENTS = ["cargo-zigbuild==0.24.1", "ziglang==0.17.1", "wheel==0.48.0"]
GLIBC = "2.17"
MACOS = "11.0"
# Each of Rust's targets, with its wheel's platform tag.
PLATFORMS = {
    "x86_64-unknown-linux-gnu": f"manylinux_{GLIBC}_x86_64",
    "x86_64-pc-windows-gnu": "win_amd64",
    "aarch64-unknown-linux-gnu": f"manylinux_{GLIBC}_aarch64",
    "aarch64-apple-darwin": f"macosx_{MACOS}_arm64",
    "x86_64-apple-darwin": f"macosx_{MACOS}_x86_64",
}
COMPLETIONS = {
    "bash": "bash-completion/completions/mib-tui",
    "zsh": "zsh/site-functions/_mib-tui",
    "fish": "fish/vendor_completions.d/mib-tui.fish",
}
LICENCE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)


def output(*command: str | Path) -> str:
    path = f"{TOOLS / 'bin'}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "MACOSX_DEPLOYMENT_TARGET": MACOS}
    return subprocess.check_output(command, cwd=ROOT, env=environment, encoding="utf-8")


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def build(target: str) -> Path:
    output("rustup", "target", "add", target)
    versioned = f"{target}.{GLIBC}" if "linux" in target else target
    output("cargo-zigbuild", "zigbuild", "--release", "--locked", "--target", versioned)
    name = "mib-tui.exe" if "windows" in target else "mib-tui"
    return TARGET_FOLDER / target / "release" / name


def notices(target: str) -> str:
    """Each package in the binary with its terms, then each licence text once, with those it covers."""
    edges = "--edges=normal,no-proc-macro"
    tree = output("cargo", "tree", "--locked", edges, "--prefix=none", f"--target={target}")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()[1:]}
    arguments = ["--locked", "--format-version=1", f"--filter-platform={target}"]
    listed = ["Rust's standard library: MIT OR Apache-2.0. The Rust Project Developers"]
    files: list[tuple[str, Path]] = []
    for package in json.loads(output("cargo", "metadata", *arguments))["packages"]:
        if (package["name"], f"v{package['version']}") in linked:
            name = f"{package['name']} {package['version']}"
            origin = [*package["authors"], package["repository"]]
            listed.append(f"{name}: {package['license']}. {', '.join(filter(None, origin))}")
            files += [(name, path) for path in Path(package["manifest_path"]).parent.rglob("*")]
    [zig] = TOOLS.glob("lib/python*/site-packages/ziglang")
    files += [("Zig's runtime", zig / "LICENSE"), ("libunwind", zig / "lib/libunwind/LICENSE.TXT")]
    if "windows" in target:
        files.append(("mingw-w64", zig / "lib/libc/mingw/COPYING"))
    covered = defaultdict(list)
    for name, path in sorted(files):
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


def write_shell_files(share: Path, program: Path) -> None:
    for shell, place in COMPLETIONS.items():
        write(share / place, output(program, "completions", shell))
    write(share / "man/man1/mib-tui.1", output(program, "man"))
    commands = output(program, "--help").split("Commands:\n")[1].split("\n\n")[0]
    for command in set(re.findall(r"^  (\w+)", commands, re.MULTILINE)) - {"help"}:
        write(share / f"man/man1/mib-tui-{command}.1", output(program, "man", command))


def pack_archive(target: str, binary: Path, terms: str, runnable: Path, scratch: Path) -> None:
    """A flat zip for Windows. The others unpack into a prefix such as ~/.local."""
    folder = scratch / f"mib-tui-{PACKAGE['version']}-{target}"
    if "windows" in target:
        form, programs, manual = "zip", folder, folder
        write(folder / "completions.ps1", output(runnable, "completions", "powershell"))
    else:
        form, programs, manual = "gztar", folder / "bin", folder / "share/doc/mib-tui"
        write_shell_files(folder / "share", runnable)
    programs.mkdir(exist_ok=True)
    shutil.copy(binary, programs)
    write(manual / "NOTICES.txt", terms)
    shutil.copy(ROOT / "README.md", manual)
    for name in ["docs", "assets"]:
        shutil.copytree(ROOT / name, manual / name)
    shutil.make_archive(str(DIST / folder.name), form, scratch, folder.name)


def pack_wheel(target: str, binary: Path, terms: str, scratch: Path) -> None:
    """An installer puts a wheel's `scripts` on the path. There is no Python in it."""
    folder, name = scratch / "wheel", f"mib_tui-{PACKAGE['version']}"
    scripts = folder / f"{name}.data/scripts"
    scripts.mkdir(parents=True)
    shutil.copy(binary, scripts)
    about = folder / f"{name}.dist-info"
    write(about / "licenses/NOTICES.txt", terms)
    write(
        about / "METADATA",
        f"Metadata-Version: 2.4\nName: mib-tui\nVersion: {PACKAGE['version']}\n"
        f"Summary: {PACKAGE['description']}\nLicense-File: NOTICES.txt\n",
    )
    tag = "py3-none-" + PLATFORMS[target].replace(".", "_")
    write(about / "WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n")
    output("wheel", "pack", folder, "--dest-dir", DIST)


def write_checksums() -> None:
    files = sorted(DIST.glob(f"mib?tui-{PACKAGE['version']}-*"))
    lines = [f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in files]
    write(DIST / "SHA256SUMS", "".join(lines))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument(
        "--target", action="append", choices=PLATFORMS, help="only this one; may be repeated"
    )
    targets = parser.parse_args().target or PLATFORMS
    output(sys.executable, "-m", "venv", TOOLS)
    output("pip", "install", "--quiet", *REQUIREMENTS)
    DIST.mkdir(exist_ok=True)
    # The program writes its own completions and man pages.
    runnable = build(output("rustc", "--print=host-tuple").strip())
    for target in targets:
        binary, terms = build(target), notices(target)
        with tempfile.TemporaryDirectory() as scratch:
            pack_archive(target, binary, terms, runnable, Path(scratch))
            pack_wheel(target, binary, terms, Path(scratch))
        write_checksums()
        print(f"{target} is in {DIST}", flush=True)


if __name__ == "__main__":
    main()
