models:
  - name: fairrank__item_ranks
    description: One row per item, with its ratings and ranks. Most readers need only this table.
    config: {unique_key: &key [item_id]}
    constraints: [{type: primary_key, columns: *key, warn_unenforced: false}]
    columns:
      - name: item_id
        data_type: "{{ var('fairrank_id_types', {}).item_id or 'text' }}"
        constraints: [{type: not_null}]
        description: The item's id.
      - name: collection_id
        data_type: text
        description: The item's collection; `default` where it has none.
      - name: title
        data_type: text
        description: The item's title, if it has one.
      - name: vote_count
        data_type: bigint
        description: Counted votes on the item.
      - name: average_score
        data_type: float8
        description: Plain mean of the counted votes; null without any.
      - name: rating
        data_type: float8
        description: The rating by `fairrank_method`, with the collection's prior.
      - name: rating_low
        data_type: float8
        description: Low end of the interval that holds the item's true mean, at `fairrank_confidence`.
      - name: rating_high
        data_type: float8
        description: High end of that interval.
      - name: rating_rank
        data_type: bigint
        description: Best rated within the collection, from 1; null under `fairrank_min_votes`.
      - name: site_rating
        data_type: float8
        description: The same method with the whole site's prior and on the site's scale, so that it compares across collections.
      - name: site_rating_low
        data_type: float8
        description: Low end of the same interval around site_rating.
      - name: site_rank
        data_type: bigint
        description: Best rated on the whole site, by site_rating.
      - name: created_at
        data_type: timestamp
        description: When the item was created, in UTC.
      - name: updated_at
        data_type: timestamp
        description: When the item was last updated, in UTC.
      - name: item_time
        data_type: timestamp
        description: The time that the item's age runs from, by `fairrank_item_time`; the collection's oldest where it has none.
      - name: owner_factor
        data_type: float8
        description: The share of its rating that the item keeps for its owner's absence and response rate; 1 unless those settings are on.
      - name: discount_factor
        data_type: float8
        description: The share of its rating that the item keeps at its age, times owner_factor; from 0 to 1.
      - name: discounted_rating
        data_type: float8
        description: The rating, or rating_low under `fairrank_rank_by`, after the discount.
      - name: discounted_rank
        data_type: bigint
        description: Fresh within the collection, by discounted_rating, from 1; null under `fairrank_discounted_min_votes`.
      - name: as_of
        data_type: timestamp
        description: The instant that ages are measured to, in UTC.
      - name: owner_id
        data_type: "{{ var('fairrank_id_types', {}).owner_id or 'text' }}"
        description: The item's owner, if the items input gives one.
      - name: trending_score
        data_type: float8
        description: Recent net likes. Each vote adds its weight times its distance from the middle of the scale, and halves every `fairrank_trending_half_life_days`. Null without a recent vote.
      - name: trending_rank
        data_type: bigint
        description: Trending within the collection, from 1; null unless trending_score is at least 0.
      - name: site_trending_rank
        data_type: bigint
        description: Trending on the whole site.
      - name: is_listed
        data_type: boolean
        description: False for an item that the items input hides. It has ratings, but no rank in any list.
