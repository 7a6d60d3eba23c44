"""An alert's headline, and its instructions, which these tests follow exactly as printed."""

import os
import re
import shlex
import shutil
import subprocess
import sysconfig

import duckdb
import fairrank
import pytest
from fairrank.explain.alerts import build_suspect_votes_query
from playwright.sync_api import expect
from report_pages import ATTACKED_ID, SEED_DIRECTORY, edit_database_copy, run_command, write_report

VOTES_PATH = SEED_DIRECTORY / "fairrank_demo_votes.csv"
HOLD_OPTIONS = ["--set", "hold_suspect_votes=true", "--set", "as_of=latest"]


def run_in_shell(command):
    environment = os.environ | {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.defpath])}
    return subprocess.run(
        command, shell=True, check=True, env=environment, stdout=subprocess.PIPE, text=True
    ).stdout


@pytest.mark.parametrize("source", ["csv", "database", "directory"])
def test_printed_command_lists_each_suspect_vote_once(
    open_page, input_arguments, publication, run_query, tmp_path, monkeypatch, source
):
    monkeypatch.chdir(tmp_path)
    arguments = {
        "csv": [shutil.copy(VOTES_PATH, "Ann's votes.csv"), *input_arguments[1:], "--set", "as_of=latest"],
        "database": [shutil.copy(publication / "fairrank.duckdb", "Ann's ranks.duckdb")],
        "directory": [os.path.relpath(publication)],
    }[source]
    page = open_page(write_report(tmp_path, *arguments), item=ATTACKED_ID)
    command = page.locator("#alert pre").first.text_content()
    assert command in run_command("explain", ATTACKED_ID, *arguments).stdout.splitlines()

    assert str(tmp_path) not in command and str(publication) not in command
    member_ids = re.findall(r"^ *(m\d{4}) ", run_in_shell(command), re.MULTILINE)
    alert_votes = run_query("select member_id from fairrank__alert_votes where item_id = ?", ATTACKED_ID)
    assert len(alert_votes) > len(member_ids) >= 14
    assert sorted(member_ids) == sorted({member_id for (member_id,) in alert_votes})


def test_printed_python_lists_the_suspect_votes(input_arguments, run_query):
    with fairrank.rank(VOTES_PATH, items=input_arguments[2], audit=True, as_of="latest") as ranking:
        code = next(line for line in ranking.explain(ATTACKED_ID).splitlines() if line.startswith("ranking."))
        assert eval(code) == run_query(build_suspect_votes_query(ATTACKED_ID)) != []


def test_identical_anonymous_votes_keep_a_row_each():
    with duckdb.connect() as database:
        database.execute(
            """create table fairrank__alert_votes as
            select 'it''s' as item_id, kind, null as member_id, 5 as score, null as voted_at
            from unnest(['burst', 'burst', 'newcomers', 'newcomers']) as kinds(kind)"""
        )
        rows = database.execute(build_suspect_votes_query("it's")).fetchall()
    assert rows == [(None, 5, None, "burst, newcomers")] * 2


def test_held_votes_are_not_said_to_pull_and_the_printed_row_dismisses_them(open_page, tmp_path):
    (dismissals_path := tmp_path / "dismissed.csv").write_text("item_id,dismissed_at\ni001,2020-01-01\n")
    arguments = [VOTES_PATH, *HOLD_OPTIONS, "--set", f"dismissed_alerts={dismissals_path}"]
    page = open_page(write_report(tmp_path, *arguments), item=ATTACKED_ID)
    for locator in (page.locator("#alert"), page.locator("#alerts li", has_text=ATTACKED_ID)):
        expect(locator).to_contain_text("Suspect high votes are held and don't count")
        expect(locator).not_to_contain_text("pull it")

    command, dismissal = page.locator("#alert pre").all_text_contents()
    assert "burst" in run_command(*shlex.split(command)[1:]).stdout
    dismissals_path.write_text(dismissal)
    result = run_command(*shlex.split(command)[1:])
    assert (result.stdout, result.stderr.splitlines()[-1]) == (
        "",
        f"Item {ATTACKED_ID} has no suspect votes.",
    )


def test_newcomers_alert_beside_held_votes_says_that_those_count(publication, tmp_path):
    with edit_database_copy(publication, tmp_path) as database:
        patch = '{"hold_suspect_votes": true}'
        database.execute("update fairrank__run_summary set settings = json_merge_patch(settings, ?)", [patch])
    text = " ".join(run_command("explain", ATTACKED_ID, tmp_path / "fairrank.duckdb").stdout.split())
    assert re.search(
        "votes are held and don't count[.] Newcomers' votes, which are not held, pull it up", text
    )
