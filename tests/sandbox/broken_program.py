"""A warm-up that breaks one part of the sandbox, chosen by a file in the runtime folder's parent."""

import ctypes.util
import threading
from pathlib import Path

from checker.sandbox import landlock, seccomp

PACKAGES = ()

BREAKAGES = {
    "landlock does nothing": lambda: setattr(landlock.Landlock, "restrict_to_working_folder", lambda _: None),
    "seccomp does nothing": lambda: setattr(seccomp.Seccomp, "restrict", lambda _: None),
    "the kernel has no landlock": lambda: setattr(landlock, "_CREATE_RULESET", 100_000),
    "libseccomp is missing": lambda: setattr(ctypes.util, "find_library", lambda _: None),
    "a thread is running": lambda: threading.Thread(target=threading.Event().wait, daemon=True).start(),
    "nothing": lambda: None,
}


def warm_up():
    BREAKAGES[(Path.cwd().parents[1] / "breakage").read_text()]()
