-- The integers 0 to 99. Modular arithmetic on them gives the same pseudorandom values on every engine.
with

digits as (
    {% for digit in range(10) -%}
        select cast({{ digit }} as bigint) as digit {{ 'union all' if not loop.last }}
    {% endfor %}
)

select tens.digit * 10 + ones.digit as n
from digits as tens
cross join digits as ones
