"""The libraries that the cluster needs, fetched here so that its machines need no package index."""

import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path
from shutil import copyfileobj
from zipfile import ZIP_DEFLATED, ZipFile

from packaging.requirements import Requirement

from phrasemill.engines.emr.settings import Settings
from phrasemill.engines.errors import ClusterError
from phrasemill.storage import store_for

GLIBC_MINORS = range(17, 35)
"""Amazon Linux 2023, which EMR 7 runs on, has glibc 2.34."""


def requirements(settings: Settings) -> tuple[str, ...]:
    """The versions in use here, unless the cluster has another Python, for which they may not exist."""
    declared = [Requirement(line) for line in metadata.requires("phrasemill") or ()]
    needed = [each for each in declared if not each.marker or each.marker.evaluate({"extra": ""})]
    same_python = settings.python_version == f"{sys.version_info.major}.{sys.version_info.minor}"
    return tuple(f"{each.name}=={metadata.version(each.name)}" if same_python else str(each) for each in needed)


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
