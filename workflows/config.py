"""The packaged Luigi config, laid under the user's own."""

from collections.abc import Collection
from difflib import get_close_matches

from luigi.configuration import get_config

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
    """Luigi passes over a misspelt section or key, and the run would quietly use a default."""
    config, ours = get_config(), [SECTION, *tasks]
    by_lower_case = {name.lower(): name for name in ours}
    for section in config.sections():
        if section in ours:
            for key in set(config.options(section)) - set(config.defaults()):
                if key.replace("-", "_") not in options:
                    raise OptionError(f"the Luigi config has no option {key} in [{section}]{nearest(key, options)}")
        elif close := get_close_matches(section.lower(), by_lower_case, n=1, cutoff=0.9):
            raise OptionError(f"the Luigi config has a section [{section}]. Did you mean [{by_lower_case[close[0]]}]?")
