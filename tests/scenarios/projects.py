"""Small real projects, and drafts for them."""

from textwrap import dedent

from bddassist.scenarios.draft import Draft
from bddassist.scenarios.parts import Step
from bddassist.scenarios.saving import plan_save
from step_index.project import read_project


def project_with(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(dedent(text).encode() if "\r" not in text else text.encode())
    return read_project(root)


def drafted(*lines, **fields):
    steps = [Step(type=line.split()[0].lower(), text=line.split(" ", 1)[1]) for line in lines]
    return Draft(**{"title": "New", "steps": steps, **fields})


def save(project, draft, file=None, **options):
    plan = plan_save(project.refreshed(), draft, file, **options)
    plan.change.apply(project.root)
    return plan


def text_of(project, file):
    return (project.root / file).read_bytes().decode()
