"""Recorded lectures, transcribed on this machine."""
