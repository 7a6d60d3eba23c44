seeds:
  - name: fairrank_demo_votes
    description: Synthetic demo votes, one row per vote cast.
    config:
      enabled: "{{ (project_name == 'fairrank' and not var('fairrank_votes', none)) | as_bool }}"
      # As text, because dbt would turn 007 into 7 and drop time offsets.
      column_types: {vote_id: text, member_id: text, item_id: text, score: text, voted_at: text, is_deleted: text}
  - name: fairrank_demo_members
    description: Synthetic demo members, one row per member.
    config:
      enabled: "{{ (project_name == 'fairrank' and not var('fairrank_votes', none)) | as_bool }}"
      column_types: {member_id: text, last_login_at: text, is_banned: text}
  - name: fairrank_demo_items
    description: Synthetic demo items, one row per item.
    config:
      enabled: "{{ (project_name == 'fairrank' and not var('fairrank_votes', none)) | as_bool }}"
      column_types: {item_id: text, collection_id: text, title: text, owner_id: text, created_at: text, updated_at: text, is_deleted: text}
