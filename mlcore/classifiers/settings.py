"""What a method's setting may be. Forms and commands are built from these, with no learning library loaded."""

import builtins
from dataclasses import dataclass

Value = bool | int | float | str


class BadSetting(ValueError):
    """`name` is the setting at fault, or "method". `code` is unknown, type, choice or range."""

    def __init__(self, name: str, code: str, message: str) -> None:
        super().__init__(message)
        self.name = name
        self.code = code


@dataclass(frozen=True)
class Setting:
    """One setting. A number has either `choices` or an inclusive range from `low` to `high`."""

    name: str
    default: Value
    low: float | None = None
    high: float | None = None
    choices: tuple[Value, ...] = ()

    @property
    def type(self) -> builtins.type[Value]:
        return type(self.default)

    def check(self, value: object) -> None:
        # Compared exactly, because Python counts True as a whole number.
        if type(value) is not self.type and not (self.type is float and type(value) is int):
            raise BadSetting(self.name, "type", f"{self.name} must be of type {self.type.__name__}, not {value!r}.")
        if self.choices and value not in self.choices:
            allowed = ", ".join(map(str, self.choices))
            raise BadSetting(self.name, "choice", f"{self.name} must be one of {allowed}, not {value!r}.")
        if self.low is None or self.high is None or not isinstance(value, int | float):
            return
        if not self.low <= value <= self.high:
            raise BadSetting(self.name, "range", f"{self.name} must be from {self.low} to {self.high}, not {value!r}.")
