"""`bddassist search`: the steps nearest to some words, or the whole catalogue."""

from argparse import ArgumentParser, Namespace

from bddassist.catalogue.browsing import Filters, find_steps
from bddassist.catalogue.export import to_json, to_markdown
from bddassist.catalogue.listing import Listing
from bddassist.cli.notices import printable, progress_bar, report_problems
from bddassist.cli.options import positive
from bddassist.workspace import Workspace
from step_index.model import STEP_TYPES
from step_index.project import collection_paused

NEAREST = 10


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="*", help="what the step should do; without it, every step is listed")
    parser.add_argument("--type", action="append", default=[], choices=STEP_TYPES, type=str.lower)
    parser.add_argument("--tag", action="append", default=[], help="only steps used under this tag")
    parser.add_argument(
        "--folder", action="append", default=[], help="only steps defined or used in this folder"
    )
    parser.add_argument("--limit", type=positive, metavar="N", help=f"default: the nearest {NEAREST}")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print all that is known of them as JSON")
    form.add_argument("--markdown", action="store_true", help="print them as a catalogue in Markdown")


@collection_paused()
def run(options: Namespace) -> int:
    text = " ".join(options.text).strip()
    filters = Filters(options.type, options.tag, options.folder)
    with progress_bar("Indexing") as progress:
        workspace = Workspace(options.project, progress)
        found = find_steps(workspace, text, filters, options.limit or (NEAREST if text else None))
    report_problems(workspace.project)
    if options.json:
        print(to_json(found))
    elif options.markdown:
        print(to_markdown(workspace.project.root.name, found), end="")
    else:
        print(printable("\n".join(map(_in_words, found))) or "No step fits.")
    return 0


def _in_words(listing: Listing) -> str:
    example = [f"as in: {line}" for line in listing.examples[:1] if line != listing.sentence]
    details = [listing.definition.doc.partition("\n")[0], *example, f"{listing.place}, {listing.use}"]
    return "\n    ".join([listing.sentence, *filter(None, details)])
