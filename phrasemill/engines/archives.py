"""Zip files of code, for machines that do not have it."""

import io
from collections.abc import Mapping
from zipfile import ZipFile


def zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()
