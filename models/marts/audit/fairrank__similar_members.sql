{{ config(enabled=fairrank.is_similarity_enabled()) }}
{% do fairrank.protect_published_relation() %}

select
    {{ fairrank.to_id_type('subject_id', 'member_id') }} as member_id,
    {{ fairrank.to_id_type('neighbor_id', 'member_id') }} as similar_member_id,
    similarity_rank,
    similarity,
    distance,
    shared_votes
from {{ ref('fairrank', 'int_fairrank__nearest_neighbors') }}
where node_type = 'member'
