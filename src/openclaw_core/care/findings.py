"""The list that `Workspace.doctor` returns."""

import re

from .. import display
from ..diagnostics import Diagnostic


class Findings(list[Diagnostic]):
    """A plain list: errors first, then warnings, then information."""

    @property
    def ok(self) -> bool:
        """Whether there is no error."""
        return all(finding.severity != "error" for finding in self)

    def summary(self) -> str:
        counts = display.tally(finding.severity for finding in self)
        return re.sub(r"(?<!\b1) (error|warning)", r" \1s", counts) or "nothing to report"

    def __repr__(self) -> str:
        return f"<Findings: {self.summary()}>"

    def _repr_html_(self) -> str:
        return display.card(f"Doctor: {self.summary()}", display.diagnostics_table(self))
