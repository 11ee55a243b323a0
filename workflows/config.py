"""The packaged Luigi config, laid under the user's own."""

import os
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path

from luigi.configuration import get_config
from luigi.interface import core
from luigi.parameter import ParameterException

from phrasemill.errors import OptionError
from phrasemill.options import nearest
from tasks.parameters import PACKAGED_CONFIG, SECTION


def load_config() -> None:
    """Luigi reads no file of a package by itself. The options' own defaults are read by the options."""
    config = get_config()
    for section in set(PACKAGED_CONFIG.sections()) - {SECTION}:
        for key, value in PACKAGED_CONFIG[section].items():
            if not config.has_option(section, key):
                config.set(section, key, value)


def check_config(options: Collection[str], tasks: Collection[str]) -> None:
    """Luigi passes over a missing file and a misspelt section or key, and the run would quietly use a default."""
    path = os.environ.get("LUIGI_CONFIG_PATH")
    if path and not (Path(path).is_file() and os.access(path, os.R_OK)):
        raise OptionError(f"LUIGI_CONFIG_PATH names {path}, which is no readable file")
    try:
        core()
    except (ValueError, ParameterException) as error:
        name = str(error).split()[-1]
        raise OptionError(f"Luigi's option {name} has a bad value: {error.__cause__ or error}") from None
    config, ours = get_config(), [SECTION, *tasks]
    by_lower_case = {name.lower(): name for name in ours}
    for section in config.sections():
        if section in ours:
            for key in set(config.options(section)) - set(config.defaults()):
                if key.replace("-", "_") not in options:
                    raise OptionError(f"the Luigi config has no option {key} in [{section}]{nearest(key, options)}")
        elif close := get_close_matches(section.lower(), by_lower_case, n=1, cutoff=0.9):
            raise OptionError(f"the Luigi config has a section [{section}]. Did you mean [{by_lower_case[close[0]]}]?")
