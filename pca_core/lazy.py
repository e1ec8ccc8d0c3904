"""`functools.cached_property` without its lock.

On Python 3.11 all instances share that lock, so one visitor's long analysis would hold up everybody else's.
"""

from typing import TYPE_CHECKING

__all__ = ["cached_property"]

if TYPE_CHECKING:
    from functools import cached_property
else:

    class cached_property:
        def __init__(self, compute: object) -> None:
            self.compute, self.__doc__ = compute, compute.__doc__

        def __get__(self, instance: object, owner: type | None = None) -> object:
            if instance is None:
                return self
            return vars(instance).setdefault(self.compute.__name__, self.compute(instance))
