models:
  - name: fairrank__similar_items
    description: >
      One row per item and similar item, up to `fairrank_similar_top_n` each. Built with `fairrank_similarity`.
    config: {unique_key: [item_id, similar_item_id]}
    columns:
      - name: item_id
        data_type: "{{ var('fairrank_id_types', {}).item_id or 'text' }}"
        constraints: [{type: not_null}]
        description: The item's id.
      - name: similar_item_id
        data_type: "{{ var('fairrank_id_types', {}).item_id or 'text' }}"
        constraints: [{type: not_null}]
        description: The other item's id.
      - name: similarity_rank
        data_type: bigint
        description: 1 for the most similar.
      - name: similarity
        data_type: float8
        description: Above 0 and under 1. The cosine of their votes, each measured from the member's usual vote, times n / (n + 5) for n shared votes.
      - name: distance
        data_type: float8
        description: Root mean square of the gaps between their votes, in score points.
      - name: shared_votes
        data_type: bigint
        description: Members who voted on both, at least 2.
