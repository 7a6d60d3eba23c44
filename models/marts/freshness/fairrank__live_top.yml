models:
  - name: fairrank__live_top
    description: >
      A view of each collection's best `fairrank_top_n` items now, that is the stored ratings, discounted to the
      moment of the query.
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
      - name: vote_count
        data_type: bigint
        description: Counted votes on the item.
      - name: rating
        data_type: float8
        description: The rating by `fairrank_method`.
      - name: discount_factor
        data_type: float8
        description: The share of its rating that the item keeps at ranked_at.
      - name: discounted_rating
        data_type: float8
        description: The rating after that discount.
      - name: discounted_rank
        data_type: bigint
        description: Fresh within the collection, from 1.
      - name: ranked_at
        data_type: timestamp
        description: The time of the query in UTC, or as-of if that is later.
