name: fairrank
version: "0.3.0"
profile: fairrank
require-dbt-version: [">=1.10.0", "<3.0.0"]

# Under dbt 2, a package's generate_schema_name can't call the host's, so it must not exist. A missing path is ignored.
macro-paths: [macros, "macros_dbt{{ dbt_version[0] }}"]
test-paths: [tests/invariants]
clean-targets: [target, dbt_packages]

flags:
  send_anonymous_usage_stats: false

models:
  fairrank:
    +materialized: table
    # Only Spark and Databricks read this. Spark 3 would make Hive text tables, which lack timestamp_ntz.
    +file_format: "{{ 'delta' if target.type == 'databricks' else 'parquet' }}"
    +pre-hook: >-
      {{ fairrank.prepare_databricks_model() if target.type == 'databricks' }}
      {{- fairrank.assert_no_newer_build() if model.config.materialized == 'view' }}
    +post-hook: "{{ fairrank.finalize_model() }}"
    # JIT compilation of these long queries costs PostgreSQL more than it saves. By default its joins also sort the votes,
    # or spill to disk at 4 MB; they get 128 MB. The lower tuple cost makes it scan the votes in parallel.
    # These settings end with the model's transaction.
    +sql_header: >-
      {{ ('set local jit = off; set local enable_mergejoin = off; set local work_mem = 131072;'
      ~ ' set local parallel_tuple_cost = 0.001;') if target.type == 'postgres' else '' }}
    +docs: {show: false}
    marts:
      +docs: {show: true}
      +contract:
        # Other engines name the types differently, and YAML can't call a macro. Their tests check the marts' types.
        # DuckLake rejects a primary key. The pattern is that of duckdb__get_dialect.
        enforced: >-
          {{ (target.type == 'postgres' or (target.type == 'duckdb' and not
          modules.re.search('(?i)ducklake(:|.[,}]|.: true)|[^a-z](md|motherduck):', target | string))) | as_bool }}
      +persist_docs:
        relation: true
        # DuckLake can't describe a view's columns.
        columns: >-
          {{ (target.type != 'duckdb' or not
          modules.re.search('(?i)ducklake(:|.[,}]|.: true)|[^a-z](md|motherduck):', target | string)) | as_bool }}

seeds:
  fairrank:
    # Without this dbt reloads by position, and reordered columns swap silently.
    +full_refresh: true
    +quote_columns: true

# Tables that the macros and the Python package both load. They are not settings.
vars:
  fairrank_input_roles:
    votes:
      required: [item_id]
      optional: [score, member_id, voted_at, vote_id, is_deleted, vote_count, upvote_count, downvote_count, weight,
        segment, item_title]
    members: {required: [member_id], optional: [last_login_at, joined_at, is_banned, response_rate]}
    items: {required: [item_id], optional: [collection_id, title, owner_id, created_at, updated_at, is_deleted, is_listed]}
    item_tags: {required: [item_id, tag], optional: []}
    vote_exclusions: {required: [item_id], optional: [starts_at, ends_at, reason]}
    banned_members: {required: [member_id], optional: []}
    dismissed_alerts: {required: [item_id, dismissed_at], optional: [kind]}

  fairrank_role_kinds:
    id: [item_id, vote_id, collection_id]
    member: [member_id, owner_id]
    number: [score, weight, response_rate]
    count: [vote_count, upvote_count, downvote_count]
    time: [voted_at, last_login_at, joined_at, created_at, updated_at, starts_at, ends_at, dismissed_at]
    flag: [is_deleted, is_banned, is_listed]
    text: [segment, item_title, title, tag, reason, kind]

  # Their own names are not enough: a weight may be a parcel's, and upvotes a review's. They need a mapping or an alias.
  fairrank_ambiguous_roles: [weight, segment, upvote_count, downvote_count]

  # Votes have roles from only one of these lists.
  fairrank_exclusive_roles: {counts: [upvote_count, downvote_count], scores: [score, vote_count, member_id]}

  # A last row that has one of these labels and otherwise only numbers is a row of totals.
  fairrank_total_labels: [total, totals, "total:", "totals:", grand total, sum, average, mean, summe, gesamt]

  # If a role's column name contains one of its keywords, each row summarizes an item.
  fairrank_summary_keywords: {score: [average, avg, mean], vote_count: [rat, review, num]}

  # Normalized names of a score that is already an item's total.
  fairrank_point_columns: [points, totalpoints, karma, netvotes, netscore]

  # Normalized names. Beside a review's body, the generic columns may describe the review instead of the item.
  # The values decide whether a `possible_body` is a review's or an item's.
  fairrank_review_columns:
    body: [body, text, content, comment, review, reviewbody, reviewtext, reviewcontent, reviewcomment, reviewmessage,
      reviewdescription, bodyhtml, message, feedback]
    possible_body: [description, desc, comments, commenttext, commentbody, reviewcomments, reviews, details, note, notes,
      remark, remarks, opinion, testimonial, summary, reviewsummary, pros, cons]
    generic: [id, title, name]

  # Normalized names of columns that cannot be an unrecognized score or vote_count.
  fairrank_non_measure_columns: ["", column0, "unnamed:0", id, userid, createdat, updatedat, title, name]

  # validate_layout reads the larger sample only to confirm an error. Its numbers include 1,234 and 1.2K.
  fairrank_layout_sample:
    row_counts: [10000, 1000000]
    number_pattern: "[-+]?[0-9][0-9., ]*[kKmM]?"
    integer_pattern: "[-+]?[0-9]+([.]0+)?"

  # Applied in order. docs/column-aliases.md defines `when` and `*`, and must list the same rows.
  # A row is skipped if a column matches `unless`. Only a row with `in_tables` applies to a ref() or a source().
  fairrank_column_aliases:
    - role: member_id
      aliases: [member_id, user_id, customer_id, voter_id, reviewer_id, rater_id, account_id, judge_id]
    - role: member_id
      aliases: [member, user, customer, voter, reviewer, rater, account, judge, username, reviewer_name]
    - {role: member_id, when: [members, banned_members], aliases: [id]}
    - {role: score, aliases: [rating, star_rating, book_rating, user_rating, stars, review_score, overall]}
    - {role: score, aliases: [voted_up]}
    - role: downvote_count
      when: [likes]
      aliases: [downvote_count]
      unless: &review_scores ["*rating", "*stars", vote, grade, recommended, is_recommended, liked, is_liked]
      in_tables: true
    - role: downvote_count
      when: [likes]
      aliases: [downvotes, downvotes_count, num_downvotes, total_downvotes, down, downs, down_count, votes_down,
        thumbs_down, thumbs_down_count, dislikes, dislike_count, dislikes_count, num_dislikes, total_dislikes, negative,
        negative_count, negative_votes, negative_ratings, negative_reviews, total_negative]
      unless: *review_scores
    - {role: upvote_count, when: [counts], aliases: [upvote_count], in_tables: true}
    - role: upvote_count
      when: [counts]
      aliases: [upvotes, upvotes_count, num_upvotes, total_upvotes, up, ups, up_count, votes_up, thumbs_up,
        thumbs_up_count, likes, like_count, likes_count, num_likes, total_likes, positive, positive_count,
        positive_votes, positive_ratings, positive_reviews, total_positive]
    - role: score
      aliases: ["*rating", "*score", "*stars", average, avg, rating_average, rating_avg, vote_average, vote_avg, mean,
        vote, value, grade, points]
    - {role: score, aliases: [ratings, scores, recommended, is_recommended, liked, is_liked, like]}
    - role: vote_count
      when: [anonymous]
      aliases: [votes_count, rating_count, ratings_count, users_rated, rated_by, scored_by, n_votes, n_of_votes,
        num_votes, num_of_votes, number_votes, number_of_votes, no_votes, no_of_votes, no._votes, no._of_votes,
        "#_votes", "#_of_votes", total_votes, total_of_votes, n_ratings, n_of_ratings, num_ratings, num_of_ratings,
        number_ratings, number_of_ratings, no_ratings, no_of_ratings, no._ratings, no._of_ratings, "#_ratings",
        "#_of_ratings", total_ratings, total_of_ratings, n_voters, n_of_voters, num_voters, num_of_voters,
        number_voters, number_of_voters, no_voters, no_of_voters, no._voters, no._of_voters, "#_voters", "#_of_voters",
        total_voters, total_of_voters]
    - role: vote_count
      when: [scores]
      aliases: [count, "n", votes, voters, ratings, reviews, review_count, reviews_count, n_reviews, n_of_reviews,
        num_reviews, num_of_reviews, number_reviews, number_of_reviews, no_reviews, no_of_reviews, no._reviews,
        no._of_reviews, "#_reviews", "#_of_reviews", total_reviews, total_of_reviews]
    - role: vote_count
      when: [likes]
      aliases: [likes, upvotes, like_count, likes_count, upvote_count, upvotes_count, n_likes, n_of_likes, num_likes,
        num_of_likes, number_likes, number_of_likes, no_likes, no_of_likes, no._likes, no._of_likes, "#_likes",
        "#_of_likes", total_likes, total_of_likes, n_upvotes, n_of_upvotes, num_upvotes, num_of_upvotes, number_upvotes,
        number_of_upvotes, no_upvotes, no_of_upvotes, no._upvotes, no._of_upvotes, "#_upvotes", "#_of_upvotes",
        total_upvotes, total_of_upvotes]
    - role: item_id
      when: [items]
      aliases: [id, item_id, product_id, movie_id, film_id, book_id, post_id, article_id, listing_id, business_id,
        game_id, app_id, song_id, track_id, recipe_id, place_id, restaurant_id, hotel_id, course_id, video_id, show_id,
        anime_id]
    - role: item_id
      aliases: [item_id, product_id, movie_id, film_id, book_id, post_id, article_id, listing_id, business_id, game_id,
        app_id, song_id, track_id, recipe_id, place_id, restaurant_id, hotel_id, course_id, video_id, show_id, anime_id]
    # A summary row is an item, so its id is the item's.
    - {role: item_id, when: [summaries], aliases: [id]}
    - {role: item_id, aliases: [isbn, asin, sku, tconst]}
    - role: item_id
      when: [item_tags, vote_exclusions, dismissed_alerts]
      aliases: [id, item, product, movie, film, book, post, article, listing, business, game, app, song, track, recipe,
        place, restaurant, hotel, course, video, show, anime, artist, artist_id, album, album_id]
    - role: item_id
      when: [items]
      aliases: [item, product, movie, film, book, post, article, listing, business, game, app, song, track, recipe,
        place, restaurant, hotel, course, video, show, anime, artist, artist_id, album, album_id]
    # These leave `id` as the item. validate_layout stops the build if the titles repeat.
    - {role: item_title, when: [bare_id], aliases: [title]}
    - {role: item_title, when: [bare_id], aliases: [name]}
    # The rows of a histogram may have their own ids, so `id` next to `item` is ambiguous.
    - role: item_id
      when: [anonymous]
      aliases: [id, item, product, movie, film, book, post, article, listing, business, game, app, song, track, recipe,
        place, restaurant, hotel, course, video, show, anime, artist, artist_id, album, album_id, title, name,
        item_title, item_name, product_title, product_name, movie_title, movie_name, book_title, book_name]
    - role: item_id
      when: [votes]
      aliases: [item, product, movie, film, book, post, article, listing, business, game, app, song, track, recipe,
        place, restaurant, hotel, course, video, show, anime, artist, artist_id, album, album_id, title, name,
        item_title, item_name, product_title, product_name, movie_title, movie_name, book_title, book_name]
    - role: item_title
      aliases: [item_name, product_title, product_name, movie_title, movie_name, film_title, film_name, book_title,
        book_name, post_title, post_name, article_title, article_name, listing_title, listing_name, business_title,
        business_name, game_title, game_name, app_title, app_name, song_title, song_name, track_title, track_name,
        recipe_title, recipe_name, place_title, place_name, restaurant_title, restaurant_name, hotel_title, hotel_name,
        course_title, course_name, video_title, video_name, show_title, show_name, anime_title, anime_name]
    - {role: item_title, when: [totals], aliases: [title]}
    - {role: item_title, when: [totals], aliases: [name]}
    - role: voted_at
      aliases: [timestamp, rated_at, reviewed_at, liked_at, vote_date, rating_date, review_date, date_rated,
        unix_review_time]
    - {role: voted_at, aliases: [date, time, datetime, created, created_at, creation_date, submitted_at]}
    - {role: vote_id, aliases: [rating_id, review_id, like_id]}
    - {role: vote_id, aliases: [id]}
    - {role: segment, aliases: [criterion]}
    - {role: is_deleted, aliases: [deleted, removed, is_removed]}
    - {role: is_deleted, aliases: [deleted_at], in_tables: true}
    - {role: is_deleted, aliases: [deleted_on, deleted_date, date_deleted, deletion_date, removed_at, discarded_at]}
    - role: last_login_at
      aliases: [last_login, last_login_date, last_seen, last_seen_at, last_active, last_visit, last_access_date]
    - role: joined_at
      aliases: [joined, joined_on, registered, registered_at, registered_on, signed_up, signed_up_at, signed_up_on,
        join_date, signup_date, registration_date, date_joined, date_registered, member_since]
    - {role: joined_at, aliases: [created, created_at, creation_date, date_created]}
    - {role: is_listed, aliases: [listed]}
    - {role: is_banned, aliases: [banned, suspended, is_suspended, blocked, is_blocked]}
    - {role: collection_id, aliases: [collection, category, category_id, category_name]}
    - role: title
      aliases: [name, item_title, item_name, product_title, product_name, movie_title, movie_name, book_title,
        book_name]
    - {role: owner_id, aliases: [owner, owner_user_id, seller_id, creator_id]}
    - {role: owner_id, aliases: [seller, user_id]}
    - {role: created_at, aliases: [created, creation_date, date_created, date_added]}
    - {role: created_at, aliases: [published_at, posted_at, listed_at, date]}
    - {role: updated_at, aliases: [updated, modified, modified_at, last_modified, last_updated, last_edit_date]}
    - {role: tag, aliases: [tag_name]}
    - {role: tag, aliases: [genre, category, label]}
    - {role: starts_at, aliases: [start, start_date, start_time, from]}
    - {role: ends_at, aliases: [end, end_date, end_time, to, until]}
    - {role: reason, aliases: [note, comment]}
