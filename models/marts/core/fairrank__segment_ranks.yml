models:
  - name: fairrank__segment_ranks
    description: >
      One row per segment and item that has a counted vote in it. Empty unless the votes have a column `segment`.
    config: {unique_key: &key [segment, item_id]}
    constraints: [{type: primary_key, columns: *key, warn_unenforced: false}]
    columns:
      - name: segment
        data_type: text
        constraints: [{type: not_null}]
        description: The criterion, country, version or whatever else the votes' column holds.
      - name: collection_id
        data_type: text
        description: The item's collection.
      - name: item_id
        data_type: "{{ var('fairrank_id_types', {}).item_id or 'text' }}"
        constraints: [{type: not_null}]
        description: The item's id.
      - name: title
        data_type: text
        description: The item's title, if it has one.
      - name: vote_count
        data_type: bigint
        description: Counted votes on the item in this segment.
      - name: average_score
        data_type: float8
        description: Their plain mean.
      - name: rating
        data_type: float8
        description: The rating by `fairrank_method`, with a prior taken over this segment of the collection.
      - name: segment_rank
        data_type: bigint
        description: Best within the segment and collection, from 1; null under `fairrank_min_votes`.
