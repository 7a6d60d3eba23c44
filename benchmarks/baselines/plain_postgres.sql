-- The steps of plain_dbt/ that scan the votes, for PostgreSQL. The table `votes` must be on the search path.
create table latest_votes as
select distinct on (member_id, item_id) member_id, item_id, score, voted_at
from votes
order by member_id, item_id, voted_at desc, vote_id desc;

create table activity as
select member_id, count(*) as vote_count, max(voted_at) as last_voted_at
from latest_votes
group by member_id;

create table scores as
select item_id, count(*) as vote_count, avg(score) as average_score, sum(score * vote_count) / sum(vote_count) as weighted_score
from latest_votes
inner join activity using (member_id)
group by item_id;
