models:
  - name: fairrank__member_ratios
    description: One row per member, with how much each of their votes weighs.
    config: {unique_key: [member_id]}
    columns:
      - name: member_id
        data_type: "{{ var('fairrank_id_types', {}).member_id or 'text' }}"
        constraints: [{type: not_null}]
        description: The member's id.
      - name: vote_count
        data_type: bigint
        description: The member's counted votes (n).
      - name: is_active
        data_type: boolean
        description: Whether the member logged in or voted within `fairrank_active_days` of as-of.
      - name: vote_ratio
        data_type: float8
        description: n over the mean n of active members. The weighted method weighs votes by it.
      - name: tenure_days
        data_type: bigint
        description: Whole days since the member joined, or else since their first usable vote.
      - name: is_newcomer
        data_type: boolean
        description: Whether the tenure is shorter than probation.
      - name: guarded_weight
        data_type: float8
        description: What each of their votes counts for in the guarded method, from 0 to 1.
      - name: member_bias
        data_type: float8
        description: How far above other members they score the same items, on the site's scale; negative if harsh. Null without `fairrank_calibrate_members`.
