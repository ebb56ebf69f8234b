"""Python's values as the settings of a config."""

import datetime
import json
import os
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np

from . import _native
from ._errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]
#: A model's name, or a map of ``name``, an optional ``label`` and options.
ModelSpec: TypeAlias = str | Mapping[str, Any]

RUN_KEYS = ("seed", "threads", "device", "cache")


def plain(value: Any) -> Any:
    """The value in JSON's types, which are all that the library takes."""
    if isinstance(value, np.generic):
        return plain(value.item())
    if value is None or isinstance(value, str | bool | int | float):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, datetime.date):
        return value.isoformat()[: len("YYYY-MM-DD")]
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, Iterable):
        return [plain(item) for item in value]
    raise InputError(f"a {type(value).__name__} cannot be the value of an option: {value!r}")


def given(**values: Any) -> dict[str, Any]:
    return {key: plain(value) for key, value in values.items() if value is not None}


def take_run_settings(options: dict[str, Any]) -> dict[str, Any]:
    """Removes the settings that stand at the top of a config from `options`, and returns them."""
    return given(**{key: options.pop(key, None) for key in RUN_KEYS})


def assignments(values: Mapping[str, Any]) -> list[str]:
    """As the command's ``--set`` takes them; JSON is YAML."""
    return [
        f"{key}={json.dumps(plain(value), ensure_ascii=False)}" for key, value in values.items()
    ]


@dataclass(frozen=True)
class Config:
    settings: dict[str, Any]
    folder: Path = field(default_factory=Path.cwd)
    #: What makes the command repeat these settings; empty if it cannot.
    arguments: str = ""

    def changed(self, **values: Any) -> Self:
        """With these top-level keys replaced."""
        changes = {key: new for key, new in values.items() if new != self.settings.get(key)}
        words = (word for each in assignments(changes) for word in ("--set", each))
        return replace(
            self,
            settings={**self.settings, **changes},
            arguments=self.arguments and f"{self.arguments} {shlex.join(words)}".rstrip(),
        )

    def updated(self, section: str, values: Mapping[str, Any]) -> Self:
        """With these keys of one section replaced."""
        if not values:
            return self
        old = self.settings.get(section) or {}
        if isinstance(old, str):  # A model may be its bare name.
            old = {"name": old}
        return self.changed(**{section: {**old, **given(**values)}})

    def with_models(self, models: ModelSpec | Iterable[ModelSpec] | None) -> Self:
        if models is None:
            return self
        specs = plain([models] if isinstance(models, str | Mapping) else models)
        if not specs:
            raise InputError("the list of models is empty")
        return self.changed(model=specs[0], compare=specs[1:] or None)

    def native(self, monitor: _native.Monitor) -> _native.Config:
        return _native.Config(self.settings, self.folder, self.arguments, monitor)
