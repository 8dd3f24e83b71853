"""Gives a plain `gunicorn app:app` the same settings as `looplab serve`."""

from looplab.server import SETTINGS

globals().update(SETTINGS)
