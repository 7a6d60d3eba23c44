"""The crontab entry in docs/scheduling.md runs as written."""

import os
import re
import subprocess
import sys
from pathlib import Path

from harness import REPO
from scheduled_site import ITEM_COUNT, ScheduledSite


def test_documented_crontab_entry_publishes_and_writes_report(tmp_path):
    site = ScheduledSite(tmp_path, tmp_path / "ranks")
    (crontab,) = re.findall(r"```crontab\n(.*?)```", (REPO / "docs/scheduling.md").read_text(), re.DOTALL)
    path_line, job_line = crontab.replace("/opt/fairrank/bin", str(Path(sys.executable).parent)).splitlines()
    command = job_line.split(maxsplit=5)[5].replace("/srv", str(tmp_path))
    # Like cron, pass a minimal environment.
    environment = {
        "PATH": path_line.removeprefix("PATH="),
        "PYTHONPATH": str(REPO / "scripts"),
        "FAIRRANK_CACHE_DIR": os.environ["FAIRRANK_CACHE_DIR"],
    }
    process = subprocess.run(["/bin/sh", "-c", command], env=environment)
    assert process.returncode == 0, (tmp_path / "refresh.log").read_text()
    assert site.query_database("select count(*) from fairrank__item_ranks") == [(ITEM_COUNT,)]
    assert "<title>Rankings</title>" in (site.publication_directory / "report.html").read_text()
