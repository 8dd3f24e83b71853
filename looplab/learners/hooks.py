"""How a feature adds to a learner's progress page and download. Deletion needs only ON DELETE CASCADE."""

from collections.abc import Callable

from looplab.learners.models import Learner

ProgressSection = Callable[[Learner | None], str]
DownloadSection = Callable[[Learner], object]

PROGRESS_SECTIONS: list[ProgressSection] = []
DOWNLOAD_SECTIONS: dict[str, DownloadSection] = {}


def progress_section(render: ProgressSection) -> ProgressSection:
    """Show on /progress the HTML that `render` returns. It gets None for someone who has saved nothing."""
    PROGRESS_SECTIONS.append(render)
    return render


def download_section(name: str) -> Callable[[DownloadSection], DownloadSection]:
    """Put what the function returns, as JSON, under `name` in the learner's download."""

    def register(collect: DownloadSection) -> DownloadSection:
        DOWNLOAD_SECTIONS[name] = collect
        return collect

    return register
