"""The list that `Workspace.doctor` returns."""

import re
from collections.abc import Iterable

from ..diagnostics import Diagnostic
from ..display import html


class Findings(list[Diagnostic]):
    """A plain list of `Diagnostic`: by kind, and the worst first. It shows itself in a notebook.

    `silenced` are those that the workspace's `.doctorignore` keeps out of it.
    """

    def __init__(self, findings: Iterable[Diagnostic] = (), silenced: tuple[Diagnostic, ...] = ()) -> None:
        super().__init__(findings)
        self.silenced = silenced

    @property
    def ok(self) -> bool:
        """Whether there is no error."""
        return all(finding.severity != "error" for finding in self)

    def summary(self) -> str:
        """As in `1 error, 2 warnings`."""
        counts = html.tally(finding.severity for finding in self)
        counts = re.sub(r"(?<!\b1) (error|warning)", r" \1s", counts) or "nothing to report"
        return f"{counts}; {len(self.silenced):,} silenced" if self.silenced else counts

    def __repr__(self) -> str:
        return f"<Findings: {self.summary()}>"

    def _repr_html_(self) -> str:
        return html.card(f"Doctor: {self.summary()}", html.diagnostics_table(self))
