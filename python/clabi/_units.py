"""Numbers with units, as pint, astropy and unyt hold them. None of those is imported."""

from typing import Any

from ._errors import warn


def unit_of(value: Any) -> Any:
    """The unit of a quantity, or None for anything else."""
    if not callable(getattr(value, "to", None)):
        return None
    return getattr(value, "units", getattr(value, "unit", None))


class CommonUnit:
    """Converts quantities to one unit. While it is open, the first quantity chooses the unit."""

    def __init__(self, *, is_open: bool) -> None:
        self.is_open = is_open
        self._unit: Any = None

    def numbers_of(self, name: str, quantity: Any) -> Any:
        unit = unit_of(quantity)
        if self._unit is None and self.is_open:
            self._unit = unit
        elif self._unit is None:
            warn(
                "unit_dropped",
                f"the unit of {name}, {unit}, is dropped, since the grid's coordinates are no "
                "quantities; give plain numbers in the grid's unit",
            )
        else:
            try:
                if unit != self._unit:
                    quantity = quantity.to(self._unit)
            except (TypeError, ValueError):
                warn(
                    "units_disagree",
                    f"the unit {unit} in {name} cannot be converted to {self._unit}, so the "
                    "numbers are taken as they are",
                )
        return getattr(quantity, "magnitude", quantity)


NO_UNIT = CommonUnit(is_open=False)
