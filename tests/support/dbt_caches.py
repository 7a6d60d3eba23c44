"""Memoizes pure functions that dbt calls with the same arguments in every in-process command."""

import functools
import gc

import dbt.compilation
import dbt_common.exceptions.base
from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.clients.jinja import MacroFuzzEnvironment
from dbt_common.tests import enable_test_caching


def install_caches():
    # dbt's own switch, which caches the syntax trees of macros.
    enable_test_caching()
    compile_template, template_code = MacroFuzzEnvironment.compile, {}

    def compile_cached_template(environment, source, *arguments, **options):
        if arguments or options or not isinstance(source, str):
            return compile_template(environment, source, *arguments, **options)
        # The filters differ between native and text rendering, and constant expressions are folded.
        key = type(environment), environment.undefined.__name__, source
        if key not in template_code:
            template_code[key] = compile_template(environment, source)
        return template_code[key]

    inject_ctes, injected_sql = dbt.compilation.inject_ctes_into_sql, {}

    def inject_cached_ctes(sql, ctes):
        key = sql, *(cte.sql for cte in ctes)
        if key not in injected_sql:
            injected_sql[key] = inject_ctes(sql, ctes)
        return injected_sql[key]

    MacroFuzzEnvironment.compile = compile_cached_template
    dbt.compilation.inject_ctes_into_sql = inject_cached_ctes
    # Each failed lookup of adapter.dispatch scans the environment for secrets. No test sets one.
    dbt_common.exceptions.base.env_secrets = functools.cache(dbt_common.exceptions.base.env_secrets)
    # Each flag of each new adapter inspects the call stack for a module name, which is slow under pytest.
    BehaviorFlagRendered._default_source = staticmethod(functools.cache(BehaviorFlagRendered._default_source))
    # dbt allocates a context of about a thousand objects for each node.
    gc.set_threshold(50_000, 20, 20)
