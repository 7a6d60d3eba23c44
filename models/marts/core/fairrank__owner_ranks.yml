models:
  - name: fairrank__owner_ranks
    description: >
      One row per owner, such as a seller or an author, rated by all the counted votes on their items. Scores are on the site's scale.
    config: {unique_key: &key [owner_id]}
    constraints: [{type: primary_key, columns: *key, warn_unenforced: false}]
    columns:
      - name: owner_id
        data_type: "{{ var('fairrank_id_types', {}).owner_id or 'text' }}"
        constraints: [{type: not_null}]
        description: The owner's id.
      - name: item_count
        data_type: bigint
        description: The owner's items, apart from deleted ones.
      - name: vote_count
        data_type: bigint
        description: Counted votes on those items.
      - name: average_score
        data_type: float8
        description: Plain mean of those votes; null without any.
      - name: rating
        data_type: float8
        description: The rating by `fairrank_method`, with a prior taken over all owners.
      - name: owner_rank
        data_type: bigint
        description: Best owner on the site, from 1; null under `fairrank_min_votes`.
