models:
  - name: fairrank__rank_changes
    description: >-
      One row per item that is in the history's top now, or was in the previous ranking, with its change in rank and the main cause.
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
      - name: rating_rank
        data_type: bigint
        description: Its rank in its collection, by rating.
      - name: previous_rating_rank
        data_type: bigint
        description: That rank in the previous ranking; null if the history holds none in this collection.
      - name: rating_rank_change
        data_type: bigint
        description: Ranks gained since then; negative for a fall.
      - name: site_rank
        data_type: bigint
        description: Its rank on the whole site.
      - name: previous_site_rank
        data_type: bigint
        description: That rank in the previous ranking; null if the history holds none.
      - name: site_rank_change
        data_type: bigint
        description: Ranks gained since then; negative for a fall.
      - name: discounted_rank
        data_type: bigint
        description: Its rank in its collection's Fresh list.
      - name: previous_discounted_rank
        data_type: bigint
        description: That rank in the previous ranking; null if the history holds none in this collection.
      - name: discounted_rank_change
        data_type: bigint
        description: Ranks gained since then; negative for a fall.
      - name: as_of
        data_type: timestamp
        description: The instant that the current ranking is for, in UTC.
      - name: previous_as_of
        data_type: timestamp
        description: The latest earlier as-of in the history; null for the first ranking.
      - name: rating_rank_cause
        data_type: text
        description: >-
          The main cause of the change in rating_rank. One of `votes` (added, removed or changed), `weights` (of its voters or votes),
          `prior`, `uncertainty` (the width of its interval, under `fairrank_rank_by: rating_low`) and `other_items`;
          or, where it entered or left the list, `new`, `entered` (the history has no previous row), `collection`, `ranked` and `unranked`
          (it reached or lost the minimum of votes) and `unlisted`. Null if the rank is unchanged, or the history doesn't tell.
      - name: rating_rank_rival_id
        data_type: "{{ var('fairrank_id_types', {}).item_id or 'text' }}"
        description: After a fall, the item that passed it from furthest below. After a climb, the passed item that is now lowest. Null if the history shows none.
      - name: rating_rank_value
        data_type: float8
        description: The value that orders that list; rating, or rating_low under `fairrank_rank_by`.
      - name: previous_rating_rank_value
        data_type: float8
        description: That value in the previous ranking; null if the history holds none.
      - name: site_rank_cause
        data_type: text
        description: The same for site_rank. Here `collection` means that it moved to a collection with another scale.
      - name: site_rank_rival_id
        data_type: "{{ var('fairrank_id_types', {}).item_id or 'text' }}"
        description: The same for site_rank.
      - name: site_rank_value
        data_type: float8
        description: The value that orders that list; site_rating, or site_rating_low under `fairrank_rank_by`.
      - name: previous_site_rank_value
        data_type: float8
        description: That value in the previous ranking; null if the history holds none.
      - name: discounted_rank_cause
        data_type: text
        description: >-
          The same for discounted_rank, with three more codes: `age` (it aged faster or more slowly than its neighbor on the list),
          `edit` (its item_time advanced) and `owner` (its owner_factor changed).
      - name: discounted_rank_rival_id
        data_type: "{{ var('fairrank_id_types', {}).item_id or 'text' }}"
        description: The same for discounted_rank.
      - name: discounted_rank_value
        data_type: float8
        description: The value that orders that list, discounted_rating.
      - name: previous_discounted_rank_value
        data_type: float8
        description: That value in the previous ranking; null if the history holds none.
      - name: previous_collection_id
        data_type: text
        description: Its collection in the previous ranking; null if the history has no row for it.
      - name: vote_count
        data_type: bigint
        description: Counted votes on the item.
      - name: previous_vote_count
        data_type: bigint
        description: That value in the previous ranking; null if the history holds none.
      - name: effective_votes
        data_type: float8
        description: The number of full votes that they weigh as.
      - name: previous_effective_votes
        data_type: float8
        description: That value in the previous ranking; null if the history holds none.
      - name: method_score
        data_type: float8
        description: Their mean as `fairrank_method` weighs them.
      - name: previous_method_score
        data_type: float8
        description: That value in the previous ranking; null if the history holds none.
      - name: added_vote_count
        data_type: bigint
        description: Its counted votes that were cast after previous_as_of.
      - name: added_average_score
        data_type: float8
        description: Their plain mean.
      - name: added_method_score
        data_type: float8
        description: Their mean as `fairrank_method` weighs them.
