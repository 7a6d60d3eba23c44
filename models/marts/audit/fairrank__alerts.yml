models:
  - name: fairrank__alerts
    description: >
      One row per item and kind of suspicious voting, with the evidence. An alert changes no rank unless
      `fairrank_hold_suspect_votes` is on.
    config: {unique_key: &key [item_id, kind]}
    constraints: [{type: primary_key, columns: *key, warn_unenforced: false}]
    columns:
      - name: item_id
        data_type: "{{ var('fairrank_id_types', {}).item_id or 'text' }}"
        constraints: [{type: not_null}]
        description: The item's id.
      - name: kind
        data_type: text
        constraints: [{type: not_null}]
        description: What was found, which is `newcomers` or, only with `fairrank_audit`, `burst`, `cohort` or `lookalike`.
      - name: collection_id
        data_type: text
        description: The item's collection.
      - name: title
        data_type: text
        description: The item's title, if it has one.
      - name: direction
        data_type: text
        description: Which way the suspect votes move the item, `up` or `down`.
      - name: strength
        data_type: float8
        description: The evidence as a multiple of what raises an alert, so 1 or more. An item's audit alerts pool theirs.
      - name: suspect_votes
        data_type: bigint
        description: Votes that the alert is about, held or not. `fairrank__alert_votes` lists them.
      - name: suspect_average
        data_type: float8
        description: Their plain mean.
      - name: other_votes
        data_type: bigint
        description: The item's other votes, held or not.
      - name: other_average
        data_type: float8
        description: Their plain mean; null without any.
      - name: average_shift
        data_type: float8
        description: How far the suspect votes move the item's plain mean; null without other votes.
      - name: starts_at
        data_type: timestamp
        description: The first suspect vote, in UTC; null for `newcomers`, and where the votes have no time.
      - name: ends_at
        data_type: timestamp
        description: The last suspect vote, likewise.
      - name: message
        data_type: text
        description: The evidence in a sentence. It holds no text from the inputs.
