models:
  - name: stg_fairrank__votes
    description: >
      One row per input row, typed, with `parse_error` set where it is invalid. Ids keep their native types.
      A view over Parquet files and DuckDB tables; a table otherwise.
  - name: stg_fairrank__members
    description: One row per distinct row of the members input. Empty without that input.
  - name: stg_fairrank__items
    description: One row per distinct row of the items input. Without that input, one per item that has a title in the votes.
  - name: stg_fairrank__item_tags
    description: One row per item and tag. Built only with that input.
  - name: stg_fairrank__vote_exclusions
    description: One row per item and time range whose votes a moderator has excluded. Built only with that input.
  - name: stg_fairrank__banned_members
    description: One row per id in the list of banned members. Built only with that input.
  - name: stg_fairrank__dismissed_alerts
    description: One row per dismissal of an item's alerts. Built only with that input, or with the audit.
  - name: stg_fairrank__input_columns
    description: One row per input and role that has a column, with the column's name. Later models read this, never an input.
