"""JSON Schemas for a tool's annotations. The host converts and checks arguments by them, and writes stubs from them."""

from .parameters import Parameters
from .results import result_schema
from .shapes import ANYTHING, Mismatch, Shape, Unsupported, hints_of

__all__ = ["ANYTHING", "Mismatch", "Parameters", "Shape", "Unsupported", "hints_of", "result_schema"]
