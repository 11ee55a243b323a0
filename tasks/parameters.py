"""Luigi parameters that check their values, take defaults from one config section, and explain their refusals."""

from argparse import SUPPRESS, ArgumentTypeError
from collections.abc import Callable, Iterator
from configparser import ConfigParser
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import luigi
from luigi.parameter import _no_value

from phrasemill.errors import OptionError
from phrasemill.storage import shown

Value = TypeVar("Value")

SECTION = "phrasemill"
CONFIG_FOLDER = Path(__file__).parents[1] / "config"
PACKAGED_CONFIG = ConfigParser(interpolation=None)
PACKAGED_CONFIG.read(CONFIG_FOLDER / "luigi.cfg", encoding="utf-8")


class Option(luigi.Parameter, Generic[Value]):  # type: ignore[misc]
    """`parse` turns text into the value, and `unparse` turns it back where `str` does not."""

    def __init__(
        self,
        parse: Callable[[str], Value],
        metavar: str,
        meaning: str,
        unparse: Callable[[Any], str] = str,
        default: str | None = None,
    ) -> None:
        super().__init__(positional=False, default=_no_value if default is None else default)
        self._parse, self._unparse, self.metavar, self.meaning = parse, unparse, metavar, meaning

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        self.name, self.flag = name, "--" + name.replace("_", "-")
        self._default: Any = PACKAGED_CONFIG[SECTION].get(name, self._default)
        default = f" (default: {self._default})" if self._default not in ("", _no_value) else ""
        self.description = SUPPRESS if self.meaning == SUPPRESS else self.meaning + default

    if TYPE_CHECKING:

        def __get__(self, instance: object, owner: type) -> Value: ...

    def normalize(self, value: Any) -> Value:
        text = value if isinstance(value, str) else self._text(value)
        try:
            return self._parse(text.strip())
        except ValueError as error:
            raise OptionError(f"{self.flag} {shown(text)}: {error}") from None

    def serialize(self, value: Any) -> str:
        """As the scheduler shows it, so with no password or signed query."""
        return shown(self._text(value))

    def is_default(self, value: Value) -> bool:
        return self._default is not _no_value and value == self.normalize(self._default)

    def _text(self, value: Any) -> str:
        return "" if value is None else self._unparse(value)

    def _value_iterator(self, task_name: str, param_name: str) -> Iterator[tuple[Any, str | None]]:
        # Luigi's own `config_path` would do this, but calls every use of it deprecated.
        *specific, default = super()._value_iterator(task_name, param_name)
        yield from specific
        yield self._get_value_from_config(SECTION, param_name), None
        yield default

    def _parser_kwargs(self, param_name: str, task_name: str | None = None) -> dict[str, Any]:
        return {**super()._parser_kwargs(param_name, task_name), "metavar": self.metavar, "type": _not_empty}


def _not_empty(text: str) -> str:
    """Luigi takes an empty value as none, so an unset shell variable would quietly select the sample."""
    if not text:
        raise ArgumentTypeError("the value is empty")
    return text
