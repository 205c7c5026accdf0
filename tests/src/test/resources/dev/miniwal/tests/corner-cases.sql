-- Literals and names
select 1, -2147483648, 2147483648, 9223372036854775808, 1.50e1, 1e-3, .5, 5., 0x1F, 0b101, 0o17, 1_000, - - 3;
select 'it''s', E'a\n\x41\101\u00e9\U0001D11E\\\'', $$a;'b$$, $x$ $$ $x$, null, true;
select 1 as "A b", 2 Two, 3 as select, 1::int, 'a'::varchar(3), case when true then 1 end, coalesce(1), trim(' a ');
select cast(length('a') as text), timestamp '2020-01-01', 1::double precision, nullif(1, 2), 'a'::char, 1::float;
select /* nested /* comment */ */ 1<-1, 2*-3, 1 != 2, 1 = 1 is null, not true = false, 1 + 2 * 3 - 4 / 2 % 3;
select 1 < 2 < 3; select 1a; select 1 +; select (1; selec 1; select 1 from from; select ""; select *;
select 1 2; select default; select E'\000'; select E'\xff'; select nothing; select x.y; select 1::nothing;
select nothing(); select 1 from nothing; select count(); select abs(distinct 1); select 1 %% 2; select nullif(1);

-- Numbers
select 1::numeric / 3, 10000::numeric / 3, 0.001 / 7, 0 / 3.0, 12345678.12 / 0.00123, 5.5 % 2, -7 / 2, -7 % 2;
select 1e15::float8, 1e14::float8, 0.0001::float8, 0.00001::float8, 1e23::float8, 5e-324::float8, 2e-3::float8;
select 'nan'::float8 > 'inf'::float8, '-Infinity'::float8, '-0'::float8, '-0'::float8 = 0, 'nan'::float8 / 0;
select 2.5::int, -2.5::int, 2.5::float8::int, 3.5::float8::int, round(2.5), round(2.5::float8), round(1), round(1234.5, -2);
select 0.1::float8::numeric, (1::float8 / 3)::numeric, 1e20::float8::numeric, 12345::numeric(3,-2), 0.001::numeric(2,4);
select ' 12 '::int, '0x10'::int, '1_0'::bigint, '+1'::smallint, '1e2'::numeric, mod(7, -2), pg_size_pretty(10239::bigint);
select pg_size_pretty(10240::bigint), pg_size_pretty(1e9), pg_size_pretty(-16777216::bigint), pg_size_bytes('1.5 GB');
select 2147483647 + 1; select -2147483648 / -1; select (-9223372036854775807 - 1) % -1; select abs(-2147483648);
select 32767::smallint + 1::smallint; select 1e308::float8 * 10; select 1e-308::float8 * 1e-308::float8; select 1 / 0.0;
select '1e400'::float8; select '1e-400'::float8; select 1e131072; select '1e99999999999'::numeric; select '1.0'::int;
select '999999.99'::smallint; select coalesce('0/1'::pg_lsn, ''::bytea);
select 'nan'::float8::int; select 1e19::bigint; select 100::numeric(3,1); select 1::numeric(0); select 1::int(2);
select '1' + '1'; select -'1'; select abs('1'), '1' + 1, '1.5' * 2.0; select sum('1'); select 1::float8 % 2;
select pg_size_bytes('1 parsec'); select true::bigint; select 2::bool, true::int, true::text, 'of'::bool; select 'o'::bool;

-- Text, bytes and the other types
select 'a'::char(3) || 'b', length('a  '::char(3)), octet_length('a'::char(3)), 'a'::char(3) like 'a', 'a '::char(2) = 'a';
select 'abc'::varchar(2), 'a' || 1 || true, substring('hello' from 2 for 3), substr('hello', -1, 4), upper('éa');
select 'a' like 'a\', 'abab' like '%ab', 'a%' like 'a\%', 'a\' like 'a\' escape '', '𝄞' like '_', 'ﬁ' < '𝄞';
select 'ab' like 'a\'; select 'a' like 'a' escape 'xx'; select substr('a', 1, -1); select 1 || 2; select 'a'::varchar(0);
select '\x4a 4B'::bytea, 'a\001\\'::bytea, '\x01'::bytea || '\x02', length('\x0102'::bytea), md5('é');
select (-2)::bytea, 1::smallint::bytea, '\xffff'::bytea::smallint, '\xffff'::bytea::int; select 1::bytea::smallint;
select '\xz1'::bytea; select '\x1'::bytea; select 'a\b'::bytea; select 'a0eebc99'::uuid; select '0/'::pg_lsn;
select '{A0EEBC99-9C0B4EF8-BB6D6BB9-BD380A11}'::uuid, '16/B374D848'::pg_lsn - '0/1', '0/1'::pg_lsn + 16, 1 + '0/1'::pg_lsn;
select pg_wal_lsn_diff('0/1', 'FFFFFFFF/0'); select '0/1'::pg_lsn - 5;
select '2020-02-29 24:00'::timestamp, '0001-01-01 1:2:3.4567895'::timestamp, '12345-01-01 00:00:60'::timestamp;
select '2020-01-01 12:00+05:30'::timestamptz, '2020-07-01 12:00 Europe/Paris'::timestamptz, '2020-01-01T00:00Z'::timestamp;
select '2020-01-01 +02'::timestamptz, '1999-01-01 00:00:00.5'::timestamp(0), timestamp with time zone '2020-01-01 1:00 -8';
select '2021-02-29'::timestamp; select '2020-01-01 25:00'::timestamp; select 'soon'::timestamp; select '300000-01-01'::timestamp;
set time zone 'America/New_York';
select '2024-03-10 02:30'::timestamptz, '2024-11-03 01:30'::timestamptz, '1800-01-01'::timestamptz;
set timezone = 'GMT+3'; select '2024-01-01 00:00Z'::timestamptz; set time zone -7; select '2024-01-01 00:00Z'::timestamptz;
set time zone 'Mars/Olympus'; set time zone 'UTC'; show timezone; show transaction isolation level; show nothing;

-- NULL logic and conditional evaluation
select null and false, null or true, null and true, not null, null = null, 1 in (2, null), 1 not in (2, null), 1 in (1, null);
select null is distinct from null, null is unknown, 1 isnull, 1 notnull, greatest(1, null, 2.5), least(null, null);
select case when false then 1 / 0 else 1 end, coalesce(1, 1 / 0), false and 1 / 0 = 1, case 1 when 1.0 then 'a' end;
select case when 1 then 1 end; select coalesce(1, 'a'); select coalesce(1, 'a'::text); select 1 where 1; select not 1;

-- Queries
select * from generate_series(5, 1, -2); select * from generate_series(1, 2) as g(n) where g.n > 1;
select generate_series(1, 3e0), 1; select * from generate_series(1, 0.1, -0.25);
select generate_series(1, 3) * 2; select * from generate_series(1, null); select * from generate_series(1, 2, 0);
select * from generate_series(9223372036854775806, 9223372036854775807); select * from abs(-1) a;
select g % 3 as r, sum(g), avg(g), avg(g::float8), sum(g::float8) from generate_series(1, 10) g group by r order by r desc;
select g % 2, count(*) from generate_series(1, 5) g group by g % 2 having sum(g) > 6 order by sum(g);
select count(*), sum(g), min(g), string_agg(g::text, ',') from generate_series(1, 0) g; select 1 having false;
select g from generate_series(1, 300) g order by -g limit 3 offset 2; select 1 limit null offset null; select 1 limit 0.6;
select g, count(*) from generate_series(1, 2) g; select 1 where count(*) > 0; select sum(count(*)); select count(*) group by 1;
select 1 limit -1; select 1 offset -1; select 1 order by 2; select 1 order by 'a'; select 1 a, 2 a order by a;
select distinct 1 from generate_series(1, 2) g order by g; select g from generate_series(1, 2) g limit g;
select 1 from generate_series(1, 2) g(a, b); select 1 where generate_series(1, 2) = 1; select min(true);

-- Tables
create table a (id serial primary key, name varchar(3) not null default 'x', n numeric(4,1) default 1 + 1, big bigserial);
create table a (x int); create table if not exists a (x int); create table b (x int, x int); create table b (x nothing);
create table b (x int primary key, y int primary key); create table b (x int, primary key (y)); create table b (x int default 'a');
create table b (x int default true); create table b (x int, primary key (x, x)); create table b (x serial default 1);
create table b (x int not null null); create table b (x int, y int default x); create table b (x int) with (fillfactor = 5);
select 1 / 0 from a; select count(*) from a for update;
insert into a default values returning *; insert into a (name) values ('ab   '), (default) returning id, name || '|';
insert into a (name) values ('abcd'); insert into a (name) values (null); insert into a (n) values (1000);
insert into a (id) values (1); insert into a (id, id) values (1, 1); insert into a (nothing) values (1);
insert into a (id) values (1, 2); insert into a (id, n) values (1); insert into a values (9), (9, 'a'); insert into a (n) values (true);
insert into a (id) values (20), (20) on conflict (id) do update set n = 1; insert into a (id) values (1) on conflict (n) do nothing;
insert into a (id) values (1) on conflict do update set n = 1; insert into a (id) values (1) on conflict (id) do update set n = n + 1;
insert into a as x (id, n) values (1, 5) on conflict (id) do update set n = x.n + excluded.n returning id, n;
insert into a (id) values (1) on conflict (id) do update set id = 2; insert into a (id) values (1) on conflict (id) do update set id = 30;
insert into a (id) values (30), (30) on conflict (id) do update set n = 0 where false;
insert into a (id, n, big) select id + 100, '2.25', 0 from a; insert into a (id, big) select id + 200, 0 from a returning id;
update a set id = id + 1000 returning id; update a set n = 1, n = 2; update a set nothing = 1; update a set n = sum(n);
update a x set name = id::text::char(2), n = default where x.id > 1200 returning x.id, name, n; update a set id = null;
delete from a where id > 1100 returning count(*); delete from a x where a.id = 1; delete from a where id > 1100;
select id, name, n from a order by id; select a.* from a where false; select name, count(*) from a group by id order by id;
truncate a; insert into a default values returning name; truncate a restart identity; insert into a default values returning *;
create table b (x int, y text); insert into b values (2, 'b'), (1, 'a'), (2, null); insert into b select * from b;
alter table b add primary key (x); alter table b add primary key (z); 
delete from b; insert into b values (2, 'b'), (null, 'a'); alter table b add primary key (x); update b set x = 1 where x is null;
insert into b values (1) on conflict (x) do nothing; alter table b add constraint b_key primary key (x); alter table b add primary key (y);
select * from b order by x; insert into b values (1); insert into b values (null); vacuum b; vacuum analyze; vacuum nothing;

-- Transactions
begin; create table c (x int); insert into c values (1); drop table a; truncate b; select * from c; rollback;
select * from c; select count(*) from b; select count(*) from a;
begin; insert into b values (7); select 1 / 0; select 1; selec; commit; select * from b where x = 7;
begin; vacuum; rollback; begin; alter system set work_mem = '1MB'; rollback; commit; rollback;
begin read only; show transaction_read_only; delete from b; rollback; begin read only; select * from b for update; rollback;
set default_transaction_read_only = on; create table c (x int); begin read write; delete from b; end; reset all; set time zone 'UTC';
set work_mem = '2MB'; begin; set work_mem = '3MB'; rollback; show work_mem; begin; set local work_mem = '5MB'; show work_mem; commit;
select current_setting('work_mem'), set_config('work_mem', '6144', false); set work_mem = 'lots'; set fsync = off; set nothing = 1;
drop table a, nothing; drop table if exists a, nothing, b; select * from a; truncate a; drop table pg_settings;

-- Statements that write within WITH.
create table up (id int primary key, n int); create table down (id int references up); insert into up values (1, 1), (2, 2);
with gone as (delete from up where id = 1 returning *) select (select count(*) from up), * from gone; table up;
with child as (insert into down values (7)) insert into up values (7, 7); table down;
with parent as (delete from up where id = 7), child as (delete from down) select 1 limit 0; table up; table down;
with orphan as (insert into down values (9) returning id) select * from orphan; table down;
with a (k) as (update up set n = n + 1 returning id), b as (insert into down select k from a returning id) select * from a, b, a again;
with a as (update up set n = 10 returning id) update up set n = 20 where id not in (table a) returning *; table up;
with moved as (delete from down returning id) insert into up select id + 1, 0 from moved returning id; table down;
with silent as (delete from up) select * from silent; select (with a as (delete from up returning 1) select 1);
create view v as with a as (delete from up returning 1) select 1; begin read only; with a as (delete from up) select 1; rollback;
insert into down values (2), (2), (3); delete from down a using down b where a.id = b.id and a.ctid < b.ctid; select * from down order by 1;
drop table up, down;
