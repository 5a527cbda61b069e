"""From the options that every command has to a Workspace."""

from argparse import Namespace

from ..workspace import Workspace


def open_workspace(arguments: Namespace) -> Workspace:
    choice = {"config": arguments.config, "agent": arguments.agent, "profile": arguments.profile}
    folder = arguments.workspace or arguments.folder
    return Workspace.discover(**choice) if folder is None else Workspace(folder, **choice)
