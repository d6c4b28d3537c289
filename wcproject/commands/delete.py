"""`delete`: remove a job, and free its disk space."""

import argparse

from wcproject.command import WcCommand
from wcproject.errors import InputError, WcError


class Command(WcCommand):
    """Delete a job with its documents, original pages and word lists. This cannot be undone.

    Exports, analyses and attachments that you saved in folders stay.
    """

    usage = "JOB --yes"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("job", metavar="JOB")
        parser.add_argument("--yes", action="store_true", help="without it, nothing is deleted")

    def execute(self, opts: argparse.Namespace) -> None:
        from wcproject.jobs.deletion import delete_job
        from wcproject.jobs.report import build_report
        from wcproject.store.values import Status

        with self.workspace.open_store() as store:
            job = store.jobs.named(opts.job)
            if any(part.status == Status.RUNNING for part in store.jobs.parts(job)):
                raise WcError(f"the job {job.name!r} is running; stop it first")
            if not opts.yes:
                count = build_report(store, job)["total"]["stored"]
                raise InputError(
                    f"add --yes to delete the job {job.name!r} for good (documents: {count:,})"
                )
            delete_job(self.workspace, store, job)
        print(f"Deleted the job {job.name!r}.")
