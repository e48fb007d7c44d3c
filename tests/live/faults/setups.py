"""The two set-ups, each with the same handles for doing it harm."""

from contextlib import contextmanager

import psutil

from tests.live.production import Production
from tests.live.server import Server

QUICK = {
    "INTRICACY_SWEEP_SECONDS": "1",
    "INTRICACY_LEASE_SECONDS": "2",
    "INTRICACY_SETTLE_SECONDS": "0.5",
}


class Laptop(Server):
    def __init__(self, folder):
        super().__init__(folder, **QUICK)

    def kill_and_restart_web(self):
        self.kill()
        self.start()

    def worker_processes(self):
        def is_worker(process):
            # The web server's processes are the ones that listen.
            try:
                return "spawn_main" in " ".join(process.cmdline()) and not any(
                    socket.status == psutil.CONN_LISTEN for socket in process.net_connections()
                )
            except psutil.Error:
                return False

        return [process for process in self._children() if is_worker(process)]

    @contextmanager
    def storage_refusing_writes(self):
        # Permissions would not stop root, but a file where a folder belongs does.
        folder, aside = self.data_dir / "media/thumbnails", self.data_dir / "aside"
        folder.rename(aside)
        folder.touch()
        yield
        folder.unlink()
        aside.rename(folder)

    def _children(self):
        return psutil.Process(self.process.pid).children(recursive=True)


class Cluster(Production):
    """PostgreSQL, Redis and a prefork worker, with the images in S3."""

    def __init__(self, folder, s3):
        super().__init__(folder, **s3.settings, **QUICK)
        self.s3 = s3

    def kill_and_restart_web(self):
        self.web.kill()
        self.web.start()

    def worker_processes(self):
        return psutil.Process(self.worker.process.pid).children()

    @contextmanager
    def storage_refusing_writes(self):
        self.s3.kill()
        self.s3.command.append("--read-only")
        self.s3.start()
        yield
        self.s3.kill()
        self.s3.command.remove("--read-only")
        self.s3.start()
