"""Test agents in memory, with a scripted model and no bus."""

from studybus.testing.harness import Harness
from studybus.testing.script import ScriptedModel

__all__ = ["Harness", "ScriptedModel"]
