"""Compares seeded random sites, with random per-collection settings, with the reference.

FAIRRANK_TEST_SEEDS sets the number of sites (default 8).
"""

import os
import random

import pytest
from random_sites import add_optional_columns, convert_ids_to_integers, generate_site

SEEDS = range(int(os.environ.get("FAIRRANK_TEST_SEEDS", 8)))
INPUT_FORMATS = ["table", "csv", "table", "parquet", "table", "table", "table", "table"]


@pytest.mark.parametrize("seed", SEEDS)
def test_random_site_matches_reference(project_factory, sql_engine, seed):
    with_dimensions = seed % 4 != 2
    site = generate_site(random.Random(seed), with_members=with_dimensions, with_items=with_dimensions)
    if seed % 2 == 1 or seed % 8 == 2:
        site = add_optional_columns(random.Random(seed), site)
    if seed % 8 in (2, 3, 4, 5):
        site["calibrate_members"] = True
    if seed % 3 == 0:
        site = convert_ids_to_integers(site)
    input_format = INPUT_FORMATS[seed % 8] if sql_engine == "runner" else "table"
    if input_format == "table":
        project_factory(sql_engine).build(**site).assert_matches_reference()
    else:
        project_factory("duckdb").build(**site, input_format=input_format).assert_matches_reference()
