"""Immutable values that turn into plain JSON data and back, checked on the way in."""

from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]


def _finite_array(values: ArrayLike) -> Floats:
    try:
        array = np.asarray(values, dtype=np.float64)
    except TypeError as error:  # pydantic reports only a ValueError as a fault of the input
        raise ValueError("expected a list of numbers") from error
    if not np.isfinite(array).all():
        raise ValueError("expected finite numbers")
    return array


Numbers = Annotated[Floats, PlainValidator(_finite_array), PlainSerializer(np.ndarray.tolist)]
Integers = Annotated[
    Rows,
    PlainValidator(lambda values: _finite_array(values).astype(np.intp)),
    PlainSerializer(np.ndarray.tolist),
]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    @classmethod
    def from_dict(cls, data: object) -> Self:
        return cls.model_validate(data)
