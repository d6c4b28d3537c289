"""A real FTP server (Twisted's) on loopback. It has a process of its own, for its reactor."""

import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

USER, PASSWORD = "researcher", "ftp-s3cr3t"


@dataclass(frozen=True)
class FtpServer:
    port: int
    folder: Path
    """Where uploads arrive."""
    user: str = USER
    password: str = PASSWORD

    @property
    def url(self):
        return f"ftp://{self.user}:{self.password}@127.0.0.1:{self.port}"


@contextmanager
def running_ftp(folder):
    folder.mkdir()
    command = [sys.executable, "-P", __file__, folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield FtpServer(int(process.stdout.readline()), folder)
        finally:
            process.kill()


def _serve(folder):
    from twisted.cred.checkers import InMemoryUsernamePasswordDatabaseDontUse
    from twisted.cred.portal import Portal
    from twisted.internet import reactor
    from twisted.protocols import ftp
    from twisted.python.filepath import FilePath

    def listen(port, factory, interface=""):
        return reactor.listenTCP(port, factory, interface="127.0.0.1")

    class Realm(ftp.BaseFTPRealm):
        def getHomeDirectory(self, avatar):  # noqa: N802
            return FilePath(folder)

    class Protocol(ftp.FTP):
        listenFactory = staticmethod(listen)  # noqa: N815

    users = InMemoryUsernamePasswordDatabaseDontUse()
    users.addUser(USER, PASSWORD)
    factory = ftp.FTPFactory(Portal(Realm(folder), [users]))
    factory.protocol, factory.allowAnonymous = Protocol, False
    print(listen(0, factory).getHost().port, flush=True)
    reactor.run()


if __name__ == "__main__":
    _serve(sys.argv[1])
