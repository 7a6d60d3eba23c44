models:
  - name: members
    columns:
      - name: member_id
        data_tests: [not_null, unique]
  - name: items
    columns:
      - name: item_id
        data_tests: [not_null, unique]
  - name: latest_votes
    columns:
      - name: vote_id
        data_tests: [not_null, unique]
      - name: score
        data_tests: [not_null]
      - name: item_id
        data_tests:
          - relationships:
              arguments: {field: item_id, to: "ref('items')"}
      - name: member_id
        data_tests:
          - relationships:
              arguments: {field: member_id, to: "ref('members')"}
  - name: ranks
    columns:
      - name: item_id
        data_tests: [unique]
      - name: fresh_rating
        data_tests: [not_null]
