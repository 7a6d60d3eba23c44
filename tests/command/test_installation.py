"""The README's examples, with the package installed from a wheel and from a git URL."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import duckdb
import pytest
from harness import REPO

README = (REPO / "README.md").read_text()
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir", "--disable-pip-version-check"]


def run_process(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def get_modification_times(directory):
    return {path: path.stat().st_mtime_ns for path in directory.rglob("*")}


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A git repository with the working tree's files."""
    directory = tmp_path_factory.mktemp("clone")
    for name in run_process(
        "git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=REPO
    ).splitlines():
        if (REPO / name).is_file():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPO / name, directory / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "-m", "Snapshot"]):
        run_process("git", *arguments, cwd=directory)
    return directory


@pytest.fixture(scope="module")
def make_build_output(clone):
    """Runs `make build` with the current environment, which make must not synchronize again."""
    return run_process(
        "make", "--assume-old=.venv/.synced", f"BIN={Path(sys.executable).parent}", "build", cwd=clone
    )


def test_make_build_prints_top_ten_and_matches_readme_table(clone, make_build_output):
    assert re.findall(r"^\| +(\d+) \|", make_build_output, re.MULTILINE) == [str(n) for n in range(1, 11)]
    with duckdb.connect(clone / "fairrank.duckdb") as database:
        ceramics = database.execute(
            """
            select format('| {} | {} | {:.2f} | {} | {} |', title, vote_count, average_score,
                rank() over (order by average_score desc), rating_rank)
            from fairrank__item_ranks where collection_id = 'ceramics' and rating_rank is not null
            """
        ).fetchall()
    documented_rows = re.findall(r"^\| .* \| \d+ \|$", README, re.MULTILINE)
    assert (len(documented_rows), len(ceramics)) == (5, 22)
    assert set(documented_rows) <= {row for (row,) in ceramics}


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_readme_examples_run_outside_checkout(clone, make_build_output, tmp_path, origin):
    requirement = f"git+{clone.as_uri()}"
    if origin == "wheel":
        run_process(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", tmp_path, clone)
        (requirement,) = tmp_path.glob("*.whl")
    venv.create(environment := tmp_path / "venv", symlinks=True)
    (site_packages,) = environment.glob("lib/*/site-packages")
    # Reuses the dependencies. A directory in a .pth file is not searched for the editable install.
    (site_packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    run_process(
        environment / "bin/python", "-m", "pip", "install", *OFFLINE, "--ignore-installed", requirement
    )
    modification_times = get_modification_times(site_packages)

    shutil.copytree(clone / "seeds", (working_directory := tmp_path / "work") / "seeds")
    shutil.copy(clone / "fairrank.duckdb", working_directory)
    # The cache is empty for the first origin, and its key must be the same for the second.
    env = {"PATH": f"{environment / 'bin'}{os.pathsep}{os.defpath}", "HOME": str(clone.parent)}
    outputs = {
        line.split()[1]: run_process("sh", "-c", line, cwd=working_directory, env=env)
        for line in re.findall(r"^fairrank (?:rank|explain|report) .*", README, re.MULTILINE)
    }
    (program,) = re.findall(r"```python\n(.*?)```", README, re.DOTALL)
    program += "print(fairrank.project.get_project_directory())"
    program_output = run_process("python", "-c", program, cwd=working_directory, env=env)

    assert "Salt-glazed teapot" in outputs["rank"]
    assert "Raku mug" in outputs["explain"] and "Raku mug" in program_output
    assert (working_directory / "fairrank-report.html").read_text().startswith("<!doctype html>")
    assert sorted(os.listdir(working_directory)) == ["fairrank-report.html", "fairrank.duckdb", "seeds"]
    assert get_modification_times(site_packages) == modification_times
    assert (site_packages / "fairrank/py.typed").exists()
    project_directory = Path(program_output.splitlines()[-1])
    assert project_directory.is_relative_to(site_packages.resolve())
    for subdirectory in ("models", "macros", "seeds", "tests/invariants"):
        assert {path.name for path in (project_directory / subdirectory).rglob("*.*")} == {
            path.name for path in (REPO / subdirectory).rglob("*.*")
        }
