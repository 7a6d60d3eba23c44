{# (v R + m C) / (v + m): `score` shrunk toward `prior_mean`. Null if v and m are both 0, or C is null.
   Rounded to 12 decimals, so that votes that are all 7 rate exactly 7. #}
{% macro compute_bayesian_rating(score, votes, prior_mean, prior_votes) -%}
    {%- set rating -%}
        (({{ votes }}) * coalesce({{ score }}, 0) + ({{ prior_votes }}) * ({{ prior_mean }}))
        / nullif(({{ votes }}) + ({{ prior_votes }}), 0)
    {%- endset -%}
    {{ fairrank.round_half_up(rating, 12) }}
{%- endmacro %}


{# An item's C. With fairrank_owner_prior_votes, it is the Bayesian rating of the owner's other items. #}
{% macro compute_item_prior_mean(prior_mean, owner_score, owner_votes) -%}
    {%- set owner_prior_votes = fairrank.get_setting('owner_prior_votes') -%}
    {%- if owner_prior_votes is none -%}
        {{ prior_mean }}
    {%- else -%}
        case
            when {{ owner_votes }} > 0
                then {{ fairrank.compute_bayesian_rating(owner_score, owner_votes, prior_mean, fairrank.to_double_literal(owner_prior_votes)) }}
            else {{ prior_mean }}
        end
    {%- endif -%}
{%- endmacro %}


{# The names of the mart columns that hold R, v, C and m for `method`, and R and v of the owner's other items. #}
{% macro get_method_columns(method) %}
    {% set prefix = 'guarded_' if method == 'guarded' else '' %}
    {{ return({
        'score': method ~ '_score',
        'votes': 'guarded_weight_sum' if method == 'guarded' else 'aged_vote_count',
        'prior_mean': prefix ~ 'prior_mean',
        'prior_votes': prefix ~ 'prior_votes',
        'owner_score': 'owner_' ~ prefix ~ 'score',
        'owner_votes': 'owner_' ~ prefix ~ 'votes',
    }) }}
{% endmacro %}


{# An item's rating by `method`, from the columns of fairrank__item_scores and fairrank__collection_averages. #}
{% macro compute_method_rating(method) -%}
    {%- set columns = fairrank.get_method_columns(method) -%}
    {%- set prior_mean = fairrank.compute_item_prior_mean(columns.prior_mean, columns.owner_score, columns.owner_votes) -%}
    {{ fairrank.compute_bayesian_rating(columns.score, columns.votes, prior_mean, columns.prior_votes) }}
{%- endmacro %}


{# The rating by the chosen method, from the sums of int_fairrank__item_totals and a row of int_fairrank__group_priors. #}
{% macro compute_rating_from_sums(method_score_sum, method_weight, evidence_weight) -%}
    {{ fairrank.compute_bayesian_rating(
        fairrank.compute_mean_score(method_score_sum, method_weight),
        fairrank.to_vote_equivalents(evidence_weight, 'evidence_full_weight'),
        'prior_mean',
        'prior_votes'
    ) }}
{%- endmacro %}
