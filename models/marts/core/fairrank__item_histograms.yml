models:
  - name: fairrank__item_histograms
    description: One row per item and bin of scores that has votes.
    config: {unique_key: [item_id, score]}
    columns:
      - name: item_id
        data_type: "{{ var('fairrank_id_types', {}).item_id or 'text' }}"
        constraints: [{type: not_null}]
        description: The item's id.
      - name: score
        data_type: float8
        constraints: [{type: not_null}]
        description: The score, rounded to the nearest of at most 20 steps of the scale. Stars, half stars and thumbs stay as they are.
      - name: vote_count
        data_type: bigint
        description: Counted votes in that bin. A total's votes are all at its average.
      - name: share
        data_type: float8
        description: Their share of the item's counted votes.
      - name: min_score
        data_type: float8
        description: The lowest score among those votes, unrounded.
      - name: max_score
        data_type: float8
        description: The highest, likewise.
      - name: has_averages
        data_type: boolean
        description: >
          True on all of an item's rows if some of its scores are averages, so that the rows are no distribution of votes.
          That is a member's mean over segments, a total at neither a whole nor a half score, or an item's only total,
          unless the input's totals are the bars of histograms.
