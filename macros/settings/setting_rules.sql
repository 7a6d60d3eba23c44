{# Every setting, named without its fairrank_ prefix: its default and what it accepts.
   A value passes if it is one of `words` or fits `kind`; see checked_setting for the kinds. #}
{% macro setting_rules() %}
    {{ return({
        'as_of': {'default': none, 'kind': 'time', 'words': ['now', 'latest']},
        'min_score': {'default': none, 'kind': 'number'},
        'max_score': {'default': none, 'kind': 'number'},
        'unrated_scores': {'default': [], 'kind': 'numbers'},
        'method': {'default': 'guarded', 'words': ['unweighted', 'weighted', 'guarded']},
        'prior_votes': {'default': 'auto', 'kind': 'number', 'min': 0, 'words': ['auto', 'average'], 'percentile': true, 'per_collection': true},
        'prior_mean': {'default': 'vote_average', 'kind': 'number', 'words': ['vote_average', 'item_average'], 'per_collection': true},
        'min_votes': {'default': 1, 'kind': 'whole', 'min': 0, 'per_collection': true},
        'discounted_min_votes': {'default': 0, 'kind': 'whole', 'min': 0, 'per_collection': true},
        'active_days': {'default': 7, 'kind': 'number', 'min': 0},
        'inactive_votes': {'default': 'count', 'words': ['count', 'ignore']},
        'probation_days': {'default': 90, 'kind': 'whole', 'min': 0, 'max': 36500},
        'discount': {'default': 'hyperbolic', 'words': ['hyperbolic', 'exponential', 'none'], 'per_collection': true},
        'half_life_days': {'default': 30, 'kind': 'number', 'above': 0, 'per_collection': true},
        'vote_half_life_days': {'default': none, 'kind': 'number', 'above': 0},
        'collection_settings': {'default': {}, 'kind': 'mapping'},
        'max_invalid_share': {'default': 0.05, 'kind': 'number', 'min': 0, 'max': 1},
        'max_unknown_share': {'default': 0.5, 'kind': 'number', 'min': 0, 'max': 1},
        'history_top_n': {'default': 100, 'kind': 'whole', 'min': 1},
        'history_days': {'default': 90, 'kind': 'number', 'above': 0, 'max': 36500},
        'audit': {'default': false, 'kind': 'flag'},
        'similarity': {'default': false, 'kind': 'flag'},
        'similar_top_n': {'default': 10, 'kind': 'whole', 'min': 1, 'max': 100},
        'unit_tests': {'default': false, 'kind': 'flag'},
    }) }}
{% endmacro %}
