models:
  - name: fairrank__live_candidates
    description: >
      One row per item that can still enter its collection's top `fairrank_top_n` as time passes. Read
      fairrank__live_top, which ranks these.
    config: {unique_key: &key [item_id]}
    constraints: [{type: primary_key, columns: *key, warn_unenforced: false}]
    columns:
      - name: item_id
        data_type: "{{ var('fairrank_id_types', {}).item_id or 'text' }}"
        constraints: [{type: not_null}]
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
      - name: rating_low
        data_type: float8
        description: Low end of the interval that holds the item's true mean, at `fairrank_confidence`.
      - name: rating_floor
        data_type: float8
        description: What the rating sinks toward with age.
      - name: owner_factor
        data_type: float8
        description: The share of its rating that the item keeps for its owner's absence and response rate; 1 unless those settings are on.
      - name: created_at
        data_type: timestamp
        description: When the item was created, in UTC.
      - name: updated_at
        data_type: timestamp
        description: When the item was last updated, in UTC.
      - name: oldest_settled_time
        data_type: timestamp
        description: The collection's oldest item time, among items with no time in the future.
      - name: as_of
        data_type: timestamp
        description: The instant from which the table is valid, in UTC.
      - name: is_ranked
        data_type: boolean
        description: False for an item that is here only because its time may come to date the undated ones.
      - name: log_height
        data_type: float8
        description: The logarithm of the undiscounted height above the floor; null on the floor.
      - name: tie_place
        data_type: bigint
        description: The item's position by the tie rule among its collection's candidates.
