models:
  - name: fairrank__alert_votes
    description: >
      One row per alert and vote behind it. Some may be honest: a `newcomers` alert lists every newcomer's vote on the item.
      A total is one row.
    columns:
      - name: item_id
        data_type: "{{ var('fairrank_id_types', {}).item_id or 'text' }}"
        description: The item's id.
      - name: kind
        data_type: text
        description: The kind of the alert. A vote can contribute to several.
      - name: member_id
        data_type: "{{ var('fairrank_id_types', {}).member_id or 'text' }}"
        description: Who cast the vote; null if it is anonymous.
      - name: score
        data_type: float8
        description: The vote's score.
      - name: voted_at
        data_type: timestamp
        description: When it was cast, in UTC; null if that is unknown.
