# The steps of fairrank__rank_changes, in dependency order.
models:
  - name: int_fairrank__lists
    description: One row for each list whose ranks the history records.
  - name: int_fairrank__added_votes
    description: One row per item with counted votes that were cast after the previous ranking, with their sums.
  - name: int_fairrank__tracked_items
    description: One row per item that is in the history's top now or was in the previous ranking, with its current and `previous_` figures.
  - name: int_fairrank__list_moves
    description: One row per such item and list, with its two ranks, the direction of the move (1 is up) and an item that it changed places with.
  - name: int_fairrank__move_effects
    description: The same rows, with the change in the value that orders the list divided among its causes.
  - name: int_fairrank__move_causes
    description: The same rows, with the main cause.
