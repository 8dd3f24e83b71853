"""The entry point for `flask run` and `gunicorn app:app`."""

from looplab import grading
from looplab.web import create_app

app = create_app()
grading.start()
