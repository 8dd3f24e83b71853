"""The bank of a running site."""

from flask import current_app, g

from looplab.bank.bank import Bank
from looplab.bank.watcher import FolderWatcher


def current_bank() -> Bank:
    """One snapshot for the whole of a request."""
    if "bank" not in g:
        if "bank" not in current_app.extensions:
            config = current_app.config
            current_app.extensions["bank"] = FolderWatcher(
                config["QUESTION_FOLDERS"], config["DATA_FOLDER"] / "last-good"
            )
        g.bank = Bank(current_app.extensions["bank"].current())
    bank: Bank = g.bank
    return bank
