models:
  - name: fairrank__similar_members
    description: >
      One row per member and similar member, up to `fairrank_similar_top_n` each. Built with `fairrank_similarity`.
    config: {unique_key: [member_id, similar_member_id]}
    columns:
      - name: member_id
        data_type: "{{ var('fairrank_id_types', {}).member_id or 'text' }}"
        constraints: [{type: not_null}]
        description: The member's id.
      - name: similar_member_id
        data_type: "{{ var('fairrank_id_types', {}).member_id or 'text' }}"
        constraints: [{type: not_null}]
        description: The other member's id.
      - name: similarity_rank
        data_type: bigint
        description: 1 for the most similar.
      - name: similarity
        data_type: float8
        description: Above 0 and under 1. The cosine of their votes, each measured from the item's usual vote, times n / (n + 5) for n shared votes.
      - name: distance
        data_type: float8
        description: Root mean square of the gaps between their votes, in score points.
      - name: shared_votes
        data_type: bigint
        description: Items that both voted on, at least 2.
