"""`openclaw-core copy`."""

from argparse import Namespace
from dataclasses import asdict

from ..display.terminal import say_result, show_progress
from ..host.choice import writable
from ..text.plain import one_line
from .locations import locate
from .options import Commands, add_flags

_WHERE = "a folder, s3://bucket/folder, or postgresql://user@server/database#tenant/folder"


def add(commands: Commands) -> None:
    parser = commands.add_parser("copy", help=copy.__doc__, description=copy.__doc__)
    parser.set_defaults(run=copy, folder="")
    parser.add_argument("source", metavar="SOURCE", help=_WHERE)
    parser.add_argument("target", metavar="TARGET", help="likewise")
    add_flags(
        parser,
        mirror="replace files that differ, and remove those that the source lacks",
        dry_run="only show what would change",
        json="print JSON",
    )


def copy(arguments: Namespace) -> None:
    """Copy a workspace or a state folder between disk, PostgreSQL and other storage."""
    from ..files.copying import copy_folder

    (source_host, source), (target_host, target) = locate(arguments.source), locate(arguments.target)
    done = copy_folder(
        source,
        target,
        source_host=source_host,
        target_host=writable(target_host),
        mirror=arguments.mirror,
        dry_run=arguments.dry_run,
        progress=show_progress("files"),
    )
    listed = {"write": done.written, "remove": done.removed} if arguments.dry_run else {}
    lines = [f"would {verb} {name}" for verb, names in listed.items() for name in names]
    lines += [f"skipped {name}: it is a link, or no regular file" for name in done.skipped]
    total = f"{len(done.written):,} written, {len(done.removed):,} removed, {len(done.unchanged):,} unchanged"
    lines.append(f"{total}, if this were no dry run." if arguments.dry_run else f"{total}.")
    say_result(arguments.json, asdict(done), "\n".join(map(one_line, lines)))
