{{ config(enabled=fairrank.is_similarity_enabled()) }}
{% do fairrank.protect_published_relation() %}

select
    {{ fairrank.to_id_type('subject_id', 'item_id') }} as item_id,
    {{ fairrank.to_id_type('neighbor_id', 'item_id') }} as similar_item_id,
    similarity_rank,
    similarity,
    distance,
    shared_votes
from {{ ref('fairrank', 'int_fairrank__nearest_neighbors') }}
where node_type = 'item'
