models:
  - name: fairrank__tag_ranks
    description: >
      One row per tag and item, with its rank in each list under the tag. Built only when `fairrank_item_tags` is set.
    config: {unique_key: &key [tag, item_id]}
    constraints: [{type: primary_key, columns: *key, warn_unenforced: false}]
    columns:
      - name: tag
        data_type: text
        constraints: [{type: not_null}]
        description: The tag.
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
      - name: average_score
        data_type: float8
        description: Plain mean of the counted votes; null without any.
      - name: site_rating
        data_type: float8
        description: The rating with the whole site's prior, so that it is the same under every tag.
      - name: site_rank
        data_type: bigint
        description: Best rated on the whole site.
      - name: tag_rank
        data_type: bigint
        description: Best rated under the tag, from 1; null under `fairrank_min_votes`.
      - name: tag_trending_rank
        data_type: bigint
        description: Trending under the tag, in the order of site_trending_rank.
      - name: tag_discounted_rank
        data_type: bigint
        description: Fresh under the tag, by site_rating after the item's discount; null where discounted_rank is.
