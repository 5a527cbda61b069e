"""The tools for the workspace's files. A docstring here is what the model is told."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from ..budget.limits import Budget
from .files import Files
from .paging import Lines, Skip, Start, page, within
from .tool import Result

_MOST_LISTED = 300

Path = Annotated[str, Field(description="From the workspace's folder")]
Content = Annotated[str, Field(max_length=1_000_000)]


@dataclass(frozen=True)
class FileTools:
    files: Files
    budget: Budget

    def read(self, path: Path, start: Start = 1, lines: Lines = 400, skip: Skip = 0) -> Result:
        """Read lines of a text file."""
        return page(self.budget, self.files.read(path, start, lines), skip)

    def ls(self, path: Path = "") -> Result:
        """List a folder."""
        names = self.files.ls(path)

        def listed(most: int) -> Result:
            return {"names": names[:most]} | ({"notListed": len(names) - most} if len(names) > most else {})

        return within(self.budget, _MOST_LISTED, listed)

    def write(self, path: Path, content: Content) -> Result:
        """Make a file, or replace all of it. To delete BOOTSTRAP.md, write nothing to it."""
        return {"written": self.files.write(path, content)}

    def edit(
        self,
        path: Path,
        old: Annotated[Content, Field(description="Exactly as it stands, and only once in the file")],
        new: Content,
    ) -> Result:
        """Change one passage of a file."""
        return {"written": self.files.edit(path, old, new)}
