models:
  - name: fairrank__excluded_votes
    description: One row per input row that does not count, as it was given, with the reason.
    columns:
      - name: vote_id
        data_type: text
        description: The vote's id as given.
      - name: member_id
        data_type: "{{ var('fairrank_id_types', {}).member_id or 'text' }}"
        description: The member's id as given.
      - name: item_id
        data_type: "{{ var('fairrank_id_types', {}).item_id or 'text' }}"
        description: The item's id as given.
      - name: score
        data_type: text
        description: The score as given.
      - name: voted_at
        data_type: text
        description: The time as given; a typed time with a zone is shown in UTC.
      - name: is_deleted
        data_type: text
        description: The deleted flag as given.
      - name: vote_count
        data_type: text
        description: The count of a totals row as given.
      - name: votes
        data_type: bigint
        description: How many votes the row represents.
      - name: reason
        data_type: text
        constraints: [{type: not_null}]
        description: The first rule that excludes the row.
      - name: detail
        data_type: text
        description: What is wrong with an invalid row, the moderator's reason, `repeated vote id` or `empty score`.
