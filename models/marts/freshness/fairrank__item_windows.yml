models:
  - name: fairrank__item_windows
    description: >
      One row per item, with the rolling time window that it falls in, two orders that need only the window and the
      rating, and the exact order beside them.
    config: {unique_key: [item_id]}
    columns:
      - name: item_id
        data_type: "{{ var('fairrank_id_types', {}).item_id or 'text' }}"
        description: The item's id.
      - name: collection_id
        data_type: text
        description: The item's collection.
      - name: title
        data_type: text
        description: The item's title, if it has one.
      - name: rating
        data_type: float8
        description: The rating by `fairrank_method`.
      - name: age_days
        data_type: float8
        description: The item's age at as-of; null where its collection has no times.
      - name: window_number
        data_type: bigint
        description: The window, from 1 for the newest.
      - name: window_name
        data_type: text
        description: Its name in `fairrank_windows`, or `older`, or `undated`; its number under `fairrank_window_error`.
      - name: window_from_days
        data_type: float8
        description: The age at which the window starts.
      - name: window_to_days
        data_type: float8
        description: The age at which it ends; null for the last.
      - name: window_factor
        data_type: float8
        description: One discount for all items in the window.
      - name: window_rank
        data_type: bigint
        description: Rank within the collection by window, then rating.
      - name: stepped_rating
        data_type: float8
        description: The rating discounted by window_factor in place of the item's exact age.
      - name: stepped_rank
        data_type: bigint
        description: Rank within the collection by stepped_rating.
      - name: discounted_rating
        data_type: float8
        description: The exact discounted rating.
      - name: discounted_rank
        data_type: bigint
        description: The exact rank by discounted rating, as in fairrank__item_ranks.
