"""Installs or packages a build, with all that it needs from the toolchain.

PREFIX/bin/skep is a link into PREFIX/lib/skep, which is laid out as the build folder is. Its
libraries are private to it, and every path within it is relative.
"""

import argparse
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMPLETIONS = {
    "bash": "share/bash-completion/completions/skep",
    "zsh": "share/zsh/site-functions/_skep",
    "fish": "share/fish/vendor_completions.d/skep.fish",
}
# Libraries that are only headers, and so leave no file behind to tell of them.
COMPILED_IN = {"cli11", "fast_float", "xxhash"}
# OpenSSL is to trust what the machine trusts: Debian keeps a folder, and Red Hat a bundle.
MACHINE_PATHS = {
    b"/ssl/certs": b"/etc/ssl/certs",
    b"/ssl/cert.pem": b"/etc/ssl/certs/ca-bundle.crt",
}


def output_of(*command: str | Path) -> str:
    environment = {k: v for k, v in os.environ.items() if not k.startswith("LD_")}
    return subprocess.check_output(command, text=True, env=environment | {"LC_ALL": "C"})


def is_elf(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(4) == b"\x7fELF"


def files_under(folder: Path) -> Iterator[Path]:
    for parent, _, names in os.walk(folder, followlinks=True):
        yield from (Path(parent, name) for name in names)


class Bundle:
    """The files of PREFIX/lib/skep, each by its place there."""

    def __init__(self, build: Path, toolchain: Path) -> None:
        self.toolchain = toolchain
        built = [build / "bin/skep", *files_under(build / "lib"), *files_under(build / "share")]
        self.files = {file.relative_to(build): file for file in built}
        for binary in filter(is_elf, built):
            self.add_libraries_of(binary)

    def add_libraries_of(self, binary: Path) -> None:
        listing = output_of("ldd", binary.resolve())
        if missing := re.findall(r"(\S+) => not found", listing):
            sys.exit(f"{binary} needs {', '.join(missing)}, which the toolchain lacks")
        for path in re.findall(r"(?:=> |\t)(/.+) \(0x", listing):
            library = Path(path).parent.resolve() / Path(path).name
            if library.is_relative_to(self.toolchain.resolve()):
                self.files[library.relative_to(self.toolchain.resolve())] = library

    def write(self, home: Path) -> None:
        for place, source in self.files.items():
            target = home / place
            target.parent.mkdir(parents=True, exist_ok=True)
            if is_elf(source):
                target.write_bytes(self.relocated(source, place))
                target.chmod(0o755)
            else:
                shutil.copyfile(source, target)

    def relocated(self, binary: Path, place: Path) -> bytes:
        """The binary with no path into the toolchain, which another user could later fill."""
        old = bytes(self.toolchain)
        [objdump] = self.toolchain.glob("bin/*-linux-gnu-objdump")
        header = os.fsencode(output_of(objdump, "-p", binary))
        for_loader = re.findall(rb"(?:RPATH|RUNPATH|NEEDED) +(.*)", header)

        def relative(path: bytes) -> bytes:
            if not path.startswith(old):
                return path
            within = os.path.relpath(path, old)
            return (b"$ORIGIN/" + os.path.relpath(within, bytes(place.parent))).removesuffix(b"/.")

        # A string must keep its length, which the zeros after it are part of.
        def replace(match: re.Match[bytes]) -> bytes:
            text = match[0].rstrip(b"\0")
            if any(entry.endswith(text) for entry in for_loader):
                new = b":".join(map(relative, text.split(b":")))
            else:
                new = MACHINE_PATHS.get(text.removeprefix(old), text.replace(old, b"/dev/null"))
            if len(new) >= len(match[0]):
                sys.exit(f"cannot relocate {binary}: build with a longer path in SKEP_ENV")
            return new.ljust(len(match[0]), b"\0")

        return re.sub(re.escape(old) + rb"[^\0]*\0+", replace, binary.read_bytes())

    def write_licences(self, folder: Path) -> list[str]:
        """Returns the packages whose licence texts are no longer in the installer's cache."""
        used = {file.resolve() for file in self.files.values()}
        names = {file.name for file in used}
        index, lost = [], []
        for record in sorted(self.toolchain.glob("conda-meta/*.json")):
            package = json.loads(record.read_text())
            name = package["name"]
            files = (self.toolchain / file for file in package["files"] if Path(file).name in names)
            if name not in COMPILED_IN and not any(file.resolve() in used for file in files):
                continue
            index.append(f"{name} {package['version']}: {package['license']}\n")
            cached = Path(package["extracted_package_dir"], "info")
            if (cached / "licenses").is_dir():
                shutil.copytree(cached / "licenses", folder / name, copy_function=shutil.copyfile)
            elif not cached.is_dir():
                lost.append(name)
        shutil.copytree(self.toolchain / "share/licenses", folder, dirs_exist_ok=True)
        heading = "skep comes with these conda-forge packages, changed only in their paths.\n\n"
        (folder / "README").write_text(heading + "".join(index))
        return lost


def install(build: Path, toolchain: Path, prefix: Path) -> list[str]:
    """Returns the packages whose licences could not be copied."""
    home = prefix / "lib/skep"
    if home.exists() and not (home / "bin/skep").is_file():
        sys.exit(f"{home} is in the way, and is not an earlier skep")
    home.parent.mkdir(parents=True, exist_ok=True)
    bundle = Bundle(build, toolchain)
    # An earlier skep may be running, so its files are moved away and not written over.
    with tempfile.TemporaryDirectory(dir=home.parent, prefix=".skep-") as scratch:
        staged = Path(scratch, "new")
        bundle.write(staged)
        lost = bundle.write_licences(staged / "licenses")
        shutil.copytree(ROOT / "docs", staged / "docs", copy_function=shutil.copyfile)
        for page in [ROOT / "LICENSE", *ROOT.glob("README*.md")]:
            shutil.copyfile(page, staged / page.name)
        if home.exists():
            home.rename(Path(scratch, "old"))
        staged.rename(home)

    program = prefix / "bin/skep"
    program.parent.mkdir(exist_ok=True)
    program.unlink(missing_ok=True)
    program.symlink_to(os.path.relpath(home.resolve() / "bin/skep", program.parent.resolve()))
    for shell, place in COMPLETIONS.items():
        (prefix / place).parent.mkdir(parents=True, exist_ok=True)
        (prefix / place).write_text(output_of(program, "completion", shell))
    return lost


def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


def package(build: Path, toolchain: Path) -> Path:
    version = output_of(build / "bin/skep", "--version").split()[-1]
    name = f"skep-{version}-linux-{platform.machine()}"
    archive = build / f"{name}.tar.gz"
    with tempfile.TemporaryDirectory(dir=build) as scratch:
        if lost := install(build, toolchain, Path(scratch, name)):
            sys.exit(f"no licence of {', '.join(lost)} is cached; delete {toolchain} and try again")
        with tarfile.open(Path(scratch, archive.name), "w:gz", compresslevel=6) as tar:
            tar.add(Path(scratch, name), name, filter=anonymous)
        Path(scratch, archive.name).rename(archive)
    return archive


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("toolchain", type=Path)
    parser.add_argument("--prefix", type=Path, help="install here; without it, make an archive")
    parser.add_argument("--destdir", default="", help="a folder that stands for /")
    arguments = parser.parse_args()
    os.umask(0o022)
    build, toolchain = arguments.build.absolute(), arguments.toolchain.absolute()
    try:
        if arguments.prefix is None:
            print(package(build, toolchain))
            return
        prefix = Path(arguments.destdir + str(arguments.prefix.expanduser().absolute()))
        if lost := install(build, toolchain, prefix.absolute()):
            print(f"warning: no licence of {', '.join(lost)} is cached", file=sys.stderr)
        print(f"Installed {prefix}/bin/skep. `skep link DIR` adds hive, hadoop and the rest.")
    except OSError as error:
        sys.exit(f"cannot install skep: {error}")


if __name__ == "__main__":
    main()
