"""Reads the executed plans and per-task input row counts from the Spark event log."""

import json
import re
from pathlib import Path

VOTE_SIZED_TABLE = re.compile(r"Scan .*[._]votes\s*$")


class EventLog:
    """Collects `plans` and `task_rows` for all jobs that run inside the `with` block."""

    def __init__(self, session):
        self.context = session.sparkContext
        (self.path,) = Path(session.conf.get("spark.eventLog.dir")).iterdir()

    def __enter__(self):
        self.start_offset = self.flush_and_get_size()
        return self

    def __exit__(self, *exc_info):
        end_offset = self.flush_and_get_size()
        with open(self.path, "rb") as file:
            file.seek(self.start_offset)
            events = [json.loads(line) for line in file.read(end_offset - self.start_offset).splitlines()]
        # The initial plan is independent of data size; adaptive execution replaces it at run time.
        self.plans = [
            event["sparkPlanInfo"] for event in events if event["Event"].endswith("SQLExecutionStart")
        ]
        tasks = [event["Task Metrics"] for event in events if "Task Metrics" in event]
        self.task_rows = [
            task["Input Metrics"]["Records Read"] + task["Shuffle Read Metrics"]["Total Records Read"]
            for task in tasks
        ]
        self.executors = {event["Task Info"]["Executor ID"] for event in events if "Task Info" in event}

    def flush_and_get_size(self):
        """Flush the log by running an empty job, and return its size in bytes."""
        self.context._jsc.emptyRDD().count()
        self.context._jsc.sc().listenerBus().waitUntilEmpty()
        return self.path.stat().st_size

    def iter_plan_nodes(self):
        pending = list(self.plans)
        while pending:
            yield (node := pending.pop())
            pending += node["children"]

    def find_single_partition_nodes(self):
        """Return the plan nodes that collect about one row per vote into a single partition."""
        return [
            node["children"][0]["simpleString"]
            for node in self.iter_plan_nodes()
            if re.match(r"Exchange SinglePartition|Coalesce 1\b", node["simpleString"])
            and is_vote_sized(node)
        ]


def is_vote_sized(node):
    name = node["nodeName"]
    if name.endswith("Aggregate"):
        keys = node["simpleString"].partition("functions=")[0]
        if not re.search(
            r"vote_(key|id)|member_(key|id).*item_(key|id)|item_(key|id).*member_(key|id)", keys
        ):
            return False
    if name in ("LocalLimit", "Subquery"):
        return False
    return bool(VOTE_SIZED_TABLE.match(name)) or any(map(is_vote_sized, node["children"]))
