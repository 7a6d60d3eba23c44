"""dbt-spark on the oldest supported Spark version. test_databricks.py runs the opt-in models on it too."""

import duckdb
import fairrank
from warehouse_support import ISOLATION_MARKS, REPO, run_command

pytestmark = ISOLATION_MARKS


def test_history_on_spark_3_with_hive_catalog_matches_duckdb(tmp_path, monkeypatch):
    # Spark stores the catalog and the tables in the working directory.
    monkeypatch.chdir(tmp_path)
    settings = (REPO / "tests/spark/spark-defaults.conf").read_text()
    (tmp_path / "spark-defaults.conf").write_text(
        settings + "spark.master local[1]\nspark.sql.shuffle.partitions 1\n"
    )
    options = ["--target=spark", f"--project-dir={REPO}", f"--profiles-dir={REPO}"]
    options += [f"--target-path={tmp_path / 'target'}", f"--log-path={tmp_path / 'logs'}"]
    # The second build must replace the partition that the first one wrote.
    for selector in ("+fairrank__rank_history", "fairrank__rank_history"):
        command = ["dbt", "build", f"--select={selector}", *options]
        result = run_command("databricks", *command, SPARK_CONF_DIR=tmp_path, SPARK_LOCAL_IP="127.0.0.1")
        assert result.returncode == 0, result.stdout[-6000:]

    history = duckdb.read_parquet(list(map(str, tmp_path.glob("**/fairrank__rank_history/*/*.parquet"))))
    seeds = {name: REPO / "seeds" / f"fairrank_demo_{name}.csv" for name in ("votes", "items", "members")}
    expected_history = fairrank.rank(**seeds, as_of="latest").table("rank_history")
    columns = "item_id, round(rating, 9), rating_rank, site_rank, discounted_rank"
    assert history.select(columns).order("item_id").fetchall() == (
        expected_history.select(columns).order("item_id").fetchall()
    )
