{% do fairrank.protect_published_relation() %}

-- depends_on: {{ ref('fairrank', 'int_fairrank__validated_build') }}

select
    {{ fairrank.to_text('vote_key') }} as vote_id,
    {{ fairrank.to_id_type(fairrank.to_text('member_key'), 'member_id') }} as member_id,
    {{ fairrank.to_id_type(fairrank.to_text('item_key'), 'item_id') }} as item_id,
    {{ fairrank.to_text('raw_score') }} as score,
    {{ fairrank.to_text('raw_voted_at') }} as voted_at,
    {{ fairrank.to_text('raw_is_deleted') }} as is_deleted,
    {{ fairrank.to_text('raw_vote_count') }} as vote_count,
    vote_count as votes,
    exclusion_reason as reason,
    exclusion_detail as detail
from {{ ref('fairrank', fairrank.resolve_hold('int_fairrank__classified_votes')) }}
where exclusion_reason is not null
