{# The message for each row of int_fairrank__input_violations and each invalid setting, under dbt and in the Python package.
   A template is a list of fragments whose placeholders name the values. A fragment with a null value is omitted.
   The caller supplies {prefix}, which precedes a setting's name, and {purge_action}. #}
{% macro get_message_templates() %}
    {% set rows = '{row_count} of {total_count} rows ' %}
    {% set column = ' in column "{column_name}"' %}
    {% set example = ', such as "{example}"' %}
    {% set check_columns = '. Check {prefix}{input_name}_columns.' %}
    {% set separating_column = ' The rows differ in the unused column "{column_name}".' %}
    {% set others = ' Further rows excluded for related reasons: {other_count}.' %}
    {% set score_advice = '. If it means "no opinion", list it in {prefix}unrated_scores. If it is valid, set {prefix}min_score and {prefix}max_score.' %}
    {{ return({
        'no item id': [rows, 'have no item id', column, check_columns, others],
        'unreadable time': [
            rows, 'have an unparsable time', column, example,
            '. Write times as 2026-01-31T12:00:00Z, or set date_format in {prefix}votes_options.', others,
        ],
        'unreadable deleted flag': [rows, 'are neither true nor false', column, example, check_columns, others],
        'unreadable vote count': [rows, 'have a count that is not a non-negative integer', column, example, check_columns, others],
        'unreadable weight': [
            rows, 'have a weight that is not a number from 0 to 1', column, example,
            '. If the column is not a vote weight, set weight to null in {prefix}votes_columns.', others,
        ],
        'a total with a member id': [
            rows, 'have both a member id and a count other than 1', column, example, '. Set vote_count or member_id to null in {prefix}votes_columns.', others,
        ],
        'unreadable score': [
            rows, 'have an unparsable score', column, example, '. Check {prefix}votes_columns, and decimal_mark in {prefix}votes_options.', others,
        ],
        'a word among numbers': [
            rows, 'have a word where the others have a number', column, example, '. Use numbers in all rows, or words in all rows.', others,
        ],
        'score not finite': [rows, 'have a score that is not finite or is over a billion', column, example, check_columns, others],
        'score outside the scale': [
            rows, 'have a score outside the scale', column, example,
            '. Check {prefix}min_score, {prefix}max_score and {prefix}unrated_scores.', others,
        ],
        'score far from the others': [rows, 'have an outlier score', column, example, score_advice, others],
        'score detached from the scale': [rows, 'have a score that is detached from the others', column, example, score_advice],
        'future_time': [
            rows, 'have a time in the future', column, example, '. Check that column, and date_format in {prefix}votes_options.', others,
        ],
        'ahead_of_clock': [
            rows, 'are dated up to a day in the future', column, example,
            ', and are excluded. A time without an offset is read as UTC, so add the offset to local times.',
        ],
        'after_as_of': [rows, 'were cast after the as-of time', column, example, '. Check {prefix}as_of.'],
        'unknown_item': [rows, 'reference an unknown item', column, example, '. Check {prefix}items and {prefix}items_columns.', others],
        'unknown_member': [
            rows, 'reference an unknown member', column, example,
            '. Check {prefix}members, which must list every member, and {prefix}members_columns.',
            ' A list of bans belongs in {prefix}banned_members.', others,
        ],
        'no_usable_row': [' No row is usable.'],
        'raise_max_invalid_share': [' To continue without them, raise {prefix}max_invalid_share.'],
        'raise_max_unknown_share': [' To continue without them, raise {prefix}max_unknown_share.'],
        'see_excluded_votes': [' They are listed in fairrank__excluded_votes.'],

        'missing_id': [rows, 'have no id', column, check_columns],
        'invalid_value': [
            rows, 'have a missing or unparsable value', column, example,
            '. Check {prefix}{input_name}_columns, and date_format in {prefix}{input_name}_options.',
        ],
        'invalid_ends_at': [
            rows, 'have an end time that is unparsable or before its start', column, example,
            '. Check {prefix}{input_name}_columns, and date_format in {prefix}{input_name}_options.',
        ],
        'invalid_response_rate': [rows, 'have a rate that is not a number from 0 to 1', column, example, check_columns],
        'invalid_tag': [rows, 'have a list', column, example, '. Use one row per tag, or join the tags with {prefix}tag_separator.'],
        'read_as_null': [' The build treats those fields as empty.'],
        'repeated_id': ['duplicate id "{example}"', column, ' with conflicting values. Keep one row for each id', check_columns],
        'id_type': [
            'the {column_role} "{example}" would be changed or lost as {other_example}. Correct it, or choose another type in {prefix}id_types.',
        ],
        'unknown_banned_members': ['no row references a voter', check_columns],
        'unknown_tagged_items': ['no row references a ranked item; one has the id "{example}"', check_columns],
        'only_bans': [
            'every listed member is banned, and the other voters are missing, so none of their votes would count.',
            ' Set this list as {prefix}banned_members instead of {prefix}members.',
        ],

        'changed_input': ['the input was modified while the build read it, or since the unselected models did. Run a whole build.'],
        'all_inactive': [
            'no vote counts, because every voter is inactive. Check {prefix}as_of, {prefix}active_days and {prefix}inactive_votes.',
        ],
        'too_large': [
            'the weights and scores are too large to sum exactly.',
            ' Use smaller scores, or remove {prefix}vote_half_life_days or the column weight.',
        ],
        'unknown_collection': ['{prefix}collection_settings names "{example}", but no item is in that collection.'],
        'truncated_rows': ['the row count fell from {total_count} in a recent build to {row_count}'],
        'truncated_counted_votes': ['the counted votes fell from {total_count} in a recent build to {row_count}'],
        'truncated_voted_items': ['the number of items with votes fell from {total_count} in a recent build to {row_count}'],
        'truncated_role': ['the number of values for {column_role}', column, ' fell from {total_count} in a recent build to {row_count}'],
        'accept_purge': [', so an input may be truncated. If the loss is intended, {purge_action}.'],

        'null_like_id': [
            '{row_count} rows have the id "{example}", which is read as one member.',
            ' If it means that the member is missing, list it in {prefix}anonymous_ids.',
        ],
        'shared_id': [
            'member "{example}" has {row_count} superseded votes, so guests may share this id.',
            ' If they do, list it in {prefix}anonymous_ids.',
        ],
        'tied_votes': [
            'in {row_count} of {total_count} cases a member gives an item different scores at the same time, and only one would count.',
            separating_column, ' If the rows are for criteria on one scale, map their column as segment in {prefix}votes_columns.',
        ],
        'superseded_votes': [
            rows, 'from members are superseded by a later vote on the same item.',
            separating_column ~ ' If it identifies the item, map it as item_id. If its values are criteria on one scale, map it as segment in {prefix}votes_columns.'
            ~ ' If they are kinds of vote, such as likes and ratings, keep the rows of one kind.',
            ' Member "{example}" has the most. If several people share that id, list it in {prefix}anonymous_ids.'
            ~ ' Otherwise check member_id and item_id in {prefix}votes_columns.',
        ],
        'repeated_totals': ['the same total for "{example}" occurs in {row_count} rows, which would be summed. Keep one row for each total.'],
        'many_zeros': [
            '{row_count} of {total_count} scores are 0. If 0 means unrated, set {prefix}unrated_scores: [0].',
            ' If it is the lowest score, set {prefix}min_score: 0.',
        ],
        'many_blanks': [rows, 'have no score', column, check_columns],
        'shared_vote_id': [
            rows, 'share their id and item with a different vote', column, example,
            ', and only one of each would count. If the column does not identify a vote, set vote_id to null in {prefix}votes_columns.',
        ],
        'many_newcomers': [
            '{row_count} of {total_count} counted votes are from members in their first {other_count} days, who have less weight.',
            ' If that is real growth and not an attack, lower {prefix}probation_days.',
        ],
        'mixed_scales': [
            'no score in the collection "{example}" is over {score_limit}, unlike in "{other_example}".',
            ' If their scales differ, give each its min_score and max_score in {prefix}collection_settings.',
        ],
        'looks_like_totals': [
            'every item has exactly one vote, so this looks like totals.',
            ' If each row represents many votes, map their count as vote_count in {prefix}votes_columns.',
        ],
        'implausible_average': [
            'the scores', column, ' are integers up to {score_limit}, so they look like counts or sums instead of averages.',
            ' For counts of up and down votes, map upvote_count and downvote_count instead of score and vote_count.',
            ' For sums, set vote_count to null in {prefix}votes_columns. If they are averages, set {prefix}max_score.',
        ],
        'ignore_check': [' If the input is correct, add {code} to {prefix}ignored_checks.'],

        'invalid_setting': ['{prefix}{name} is {value}, but must be {expected}.'],
        'unknown_setting': ['"{prefix}{name}" is not a setting.', ' Did you mean {prefix}{suggestion}?'],
        'unknown_key': ['{prefix}{name}: unknown key {key}. Expected one of: {expected}.'],
        'empty_scale': [
            '{prefix}min_score ({min_score}) must be less than {prefix}max_score ({max_score})', ' for collection {collection_id}', '.',
        ],
        'missing_response_rate': [
            '{prefix}response_rate_weight is set, but {prefix}members has no column response_rate. Map it in {prefix}members_columns.',
        ],
    }) }}
{% endmacro %}
