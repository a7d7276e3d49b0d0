"""Residua's solvers, findings and graph algorithms, and a recorder for your own solver. See docs/python.md."""

from ._calls import diagnose, open, scc, solve
from ._recorder import Recorder, record
from ._results import Components, Finding, Frame, Run, Study
from ._window import show

__all__ = [
    "Components",
    "Finding",
    "Frame",
    "Recorder",
    "Run",
    "Study",
    "diagnose",
    "open",
    "record",
    "scc",
    "show",
    "solve",
]
