"""The libraries that the cluster needs, fetched here so that its machines need no package index."""

import subprocess
import sys
import tempfile
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from shutil import copyfileobj
from zipfile import ZIP_DEFLATED, ZipFile

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from phrasemill.engines.emr.settings import Settings
from phrasemill.engines.errors import ClusterError
from phrasemill.storage import store_for

GLIBC_MINORS = range(17, 35)
"""Amazon Linux 2023, which EMR 7 runs on, has glibc 2.34."""


def requirements(settings: Settings) -> tuple[str, ...]:
    cluster = {"extra": "", "python_version": settings.python_version}
    declared = [Requirement(line) for line in metadata.requires("phrasemill") or ()]
    needed = [each for each in declared if not each.marker or each.marker.evaluate(cluster)]
    return tuple(_for_python(settings.python_version, each) for each in needed)


def _for_python(python: str, library: Requirement) -> str:
    """The version in use here, if it supports that Python. No marker, since pip would test it on this machine."""
    with suppress(metadata.PackageNotFoundError):
        installed = metadata.metadata(library.name)
        if python in SpecifierSet(installed.get("Requires-Python", "")):
            return f"{library.name}=={installed['Version']}"
    return f"{library.name}{library.specifier}"


def upload_dependencies(wanted: tuple[str, ...], settings: Settings, address: str) -> None:
    tags = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in GLIBC_MINORS)]
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as packed:
        command = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile"]
        command += ["--target", folder, "--only-binary", ":all:", "--python-version", settings.python_version]
        command += [f"--platform={tag}_{settings.architecture}" for tag in tags]
        pip = subprocess.run([*command, *wanted], capture_output=True, text=True)
        if pip.returncode:
            raise ClusterError(f"pip could not fetch the dependencies for the cluster:\n{pip.stderr.strip()}")
        with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            for path in sorted(Path(folder).rglob("*")):
                archive.write(path, path.relative_to(folder))
        packed.seek(0)
        with store_for(address).create(address) as file:
            copyfileobj(packed, file)
