models:
  - name: fairrank__member_distances
    description: >
      One row per member who shares an item with another voter, with how far their votes lie from everyone else's.
      Built with `fairrank_similarity`.
    config: {unique_key: [member_id]}
    columns:
      - name: member_id
        data_type: "{{ var('fairrank_id_types', {}).member_id or 'text' }}"
        constraints: [{type: not_null}]
        description: The member's id.
      - name: similarity
        data_type: float8
        description: From -1 to 1. Whether they like what the others like, times n / (n + 5) for n shared items.
      - name: distance
        data_type: float8
        description: Root mean square of the gaps between their votes and the others' mean, in score points.
      - name: lean
        data_type: float8
        description: Mean of those gaps. Above 0 for a kinder voter than the others, below 0 for a harsher one.
      - name: shared_votes
        data_type: bigint
        description: Their counted votes on items that someone else voted on.
