"""Installs apps into a cache outside the project. Only runtimes and libraries are installed on the system."""

import fcntl
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "surefoot-apps")
LIBRARY = re.compile(r"(php-(?!cgi|fpm)|ruby|lib(?!apache2)).*")
"""The dependencies of a Debian package that are libraries. The others are web servers and set-up tools."""


class RigError(Exception):
    """An app could not be installed, started or driven."""


def call(*command, **options):
    """Runs a command of an installation, at low priority."""
    return output("nice", *command, **options)


def output(*command, **options):
    words = [*map(str, command)]
    done = subprocess.run(words, **{"input": "", **options}, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise RigError(
            f"{shlex.join(words)[:200]} exited with {done.returncode}:\n{(done.stdout + done.stderr)[-3000:]}"
        )
    return done.stdout


def cached(name, recipe, build):
    """A folder in the cache, which `build` fills the first time that this recipe is seen."""
    CACHE.mkdir(parents=True, exist_ok=True)
    folder = CACHE / f"{name}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:10]}"
    with (CACHE / f"{folder.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / ".complete").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            build(folder)
            (folder / ".complete").touch()
    return folder


def pip(*pins, python=None):
    """The bin folder of a virtual environment that holds these packages. `python` is a version, if not this one."""

    def build(folder):
        call(conda(f"python={python}") / "python" if python else sys.executable, "-m", "venv", "--without-pip", folder)
        call(sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "--no-compile", *pins)

    return cached("pip", (pins, python or sys.version), build) / "bin"


def npm(*pins):
    """The node_modules folder that holds these packages."""

    def build(folder):
        call("npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", *pins)

    return cached("npm", pins, build) / "node_modules"


def npm_files(pin):
    """The files of one package that comes ready built, without its dependencies."""

    def build(folder):
        call("tar", "-xzf", call("npm", "pack", "--silent", pin, cwd=folder).strip(), cwd=folder)

    return cached("npm", pin, build) / "package"


def bundled(modules, source):
    """The folder that holds `app.js`, built from this JSX by the esbuild in these node_modules."""

    def build(folder):
        options = "--bundle", "--minify", "--loader=jsx", "--jsx=automatic", f"--outfile={folder}/app.js"
        call(modules / ".bin/esbuild", *options, input=source, cwd=modules.parent)

    return cached("bundle", (modules.parent.name, source), build)


def conda(*pins):
    """The bin folder of an environment from conda-forge."""

    def build(folder):
        call("micromamba", "create", "-y", "-p", folder / "env", "-c", "conda-forge", *pins)

    return cached("conda", pins, build) / "env/bin"


def system(*packages):
    """Installs those of these Debian packages that are missing. Name none that has a service."""
    listed = output("dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Provides}\n")
    present = {word for line in listed.splitlines() if line.startswith("installed") for word in re.split("[ ,]", line)}
    if not (missing := sorted(set(packages) - present)):
        return
    if os.geteuid():
        raise RigError(f"First run: sudo apt-get install --no-install-recommends {' '.join(missing)}")
    install = "apt-get", "-o", "DPkg::Lock::Timeout=600", "install", "-y", "--no-install-recommends"
    call(*install, *missing, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})


def debian(*packages):
    """The root of these Debian packages' files. They are only unpacked, so they set up no service or web server."""

    def build(root):
        call("apt-get", "download", *packages, cwd=root)
        needed = set()
        for archive in root.glob("*.deb"):
            call("dpkg-deb", "--extract", archive, root)
            needed.update(re.findall(r"(?:^|, )([^\s,:]+)", call("dpkg-deb", "--field", archive, "Depends")))
            archive.unlink()
        system(*(name for name in needed - {*packages} if LIBRARY.match(name)))
        for link in [path for path in root.rglob("*") if path.is_symlink()]:
            _relink(link, root)

    return cached(packages[0], packages, build)


def _relink(link, root):
    """Points a link at the system's file if it leads to a library, and otherwise at its place under the root."""
    target = Path(os.path.normpath("/" / link.parent.relative_to(root) / link.readlink()))
    unpacked = root / target.relative_to("/")
    link.unlink()
    from_system = target.exists() and not os.path.lexists(unpacked)
    link.symlink_to(target if from_system else os.path.relpath(unpacked, link.parent))
