"""Delete a job, with the files that the workspace keeps for it."""

import shutil

from wcproject.jobs.packing import remove_unpacked_files
from wcproject.store.search import sweep
from wcproject.store.store import Store
from wcproject.store.values import Job
from wcproject.workspace import Workspace


def delete_job(workspace: Workspace, store: Store, job: Job) -> None:
    """The caller has ended all work on the job. What the user saved in other folders stays."""
    remove_unpacked_files(workspace, store, job)
    store.jobs.delete(job)
    shutil.rmtree(workspace.address_lists(job.name), ignore_errors=True)
    sweep(workspace.indexes, store.jobs.all())
