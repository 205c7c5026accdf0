-- The catalogs that are queries on other catalogs. Each begins with its name, and ends with an empty line.

pg_tables:
select n.nspname as schemaname, c.relname as tablename, pg_get_userbyid(c.relowner) as tableowner,
       null::name as tablespace, c.relhasindex as hasindexes, c.relhasrules as hasrules,
       c.relhastriggers as hastriggers, c.relrowsecurity as rowsecurity
from pg_class c join pg_namespace n on n.oid = c.relnamespace
where c.relkind = 'r'

pg_views:
select n.nspname as schemaname, c.relname as viewname, pg_get_userbyid(c.relowner) as viewowner,
       pg_get_viewdef(c.oid) as definition
from pg_class c join pg_namespace n on n.oid = c.relnamespace
where c.relkind = 'v'

pg_indexes:
select n.nspname as schemaname, t.relname as tablename, c.relname as indexname, null::name as tablespace,
       pg_get_indexdef(c.oid) as indexdef
from pg_index i
join pg_class c on c.oid = i.indexrelid
join pg_class t on t.oid = i.indrelid
join pg_namespace n on n.oid = t.relnamespace

pg_sequences:
select n.nspname as schemaname, c.relname as sequencename, pg_get_userbyid(c.relowner) as sequenceowner,
       s.seqtypid::regtype as data_type, s.seqstart as start_value, s.seqmin as min_value, s.seqmax as max_value,
       s.seqincrement as increment_by, s.seqcycle as cycle, s.seqcache as cache_size,
       pg_sequence_last_value(c.oid::regclass) as last_value
from pg_sequence s join pg_class c on c.oid = s.seqrelid join pg_namespace n on n.oid = c.relnamespace

pg_user:
select rolname as usename, oid as usesysid, rolcreatedb as usecreatedb, rolsuper as usesuper,
       rolreplication as userepl, rolbypassrls as usebypassrls
from pg_roles
where rolcanlogin

information_schema.schemata:
select current_database() as catalog_name, nspname as schema_name, pg_get_userbyid(nspowner) as schema_owner
from pg_namespace

information_schema.tables:
select current_database() as table_catalog, n.nspname as table_schema, c.relname as table_name,
       case when c.relpersistence = 't' then 'LOCAL TEMPORARY' when c.relkind = 'v' then 'VIEW'
            else 'BASE TABLE' end::varchar as table_type,
       null::name as self_referencing_column_name, null::varchar as reference_generation,
       null::name as user_defined_type_catalog, null::name as user_defined_type_schema,
       null::name as user_defined_type_name,
       case when c.relkind = 'r' then 'YES' else 'NO' end::varchar as is_insertable_into,
       'NO'::varchar as is_typed, null::varchar as commit_action
from pg_class c join pg_namespace n on n.oid = c.relnamespace
where c.relkind in ('r', 'v')

information_schema.views:
select current_database() as table_catalog, schemaname as table_schema, viewname as table_name,
       definition::varchar as view_definition, 'NONE'::varchar as check_option, 'NO'::varchar as is_updatable,
       'NO'::varchar as is_insertable_into
from pg_views

information_schema.sequences:
select current_database() as sequence_catalog, n.nspname as sequence_schema, c.relname as sequence_name,
       format_type(s.seqtypid, null)::varchar as data_type, 8 * t.typlen as numeric_precision,
       2 as numeric_precision_radix, 0 as numeric_scale, s.seqstart::varchar as start_value,
       s.seqmin::varchar as minimum_value, s.seqmax::varchar as maximum_value, s.seqincrement::varchar as increment,
       case when s.seqcycle then 'YES' else 'NO' end::varchar as cycle_option
from pg_sequence s
join pg_class c on c.oid = s.seqrelid
join pg_namespace n on n.oid = c.relnamespace
join pg_type t on t.oid = s.seqtypid
where not exists (select 1 from pg_depend d where d.objid = c.oid and d.deptype = 'i')

information_schema.table_constraints:
select current_database() as constraint_catalog, n.nspname as constraint_schema, k.conname as constraint_name,
       current_database() as table_catalog, n.nspname as table_schema, c.relname as table_name,
       case k.contype when 'p' then 'PRIMARY KEY' when 'u' then 'UNIQUE' when 'f' then 'FOREIGN KEY'
            else 'CHECK' end::varchar as constraint_type,
       case when k.condeferrable then 'YES' else 'NO' end::varchar as is_deferrable,
       case when k.condeferred then 'YES' else 'NO' end::varchar as initially_deferred,
       'YES'::varchar as enforced,
       case when k.contype <> 'u' then null when i.indnullsnotdistinct then 'NO' else 'YES' end::varchar
           as nulls_distinct
from pg_constraint k
join pg_class c on c.oid = k.conrelid
join pg_namespace n on n.oid = k.connamespace
left join pg_index i on i.indexrelid = k.conindid

information_schema.check_constraints:
select current_database() as constraint_catalog, n.nspname as constraint_schema, k.conname as constraint_name,
       coalesce(k.conbin, substr(pg_get_constraintdef(k.oid), 10) || ' IS NOT NULL')::varchar as check_clause
from pg_constraint k join pg_namespace n on n.oid = k.connamespace
where k.contype in ('c', 'n')

information_schema.key_column_usage:
select current_database() as constraint_catalog, n.nspname as constraint_schema, k.conname as constraint_name,
       current_database() as table_catalog, n.nspname as table_schema, c.relname as table_name,
       a.attname as column_name, array_position(k.conkey, a.attnum) as ordinal_position,
       array_position(target.conkey, k.confkey[array_position(k.conkey, a.attnum)]) as position_in_unique_constraint
from pg_constraint k
join pg_class c on c.oid = k.conrelid
join pg_namespace n on n.oid = k.connamespace
join pg_attribute a on a.attrelid = k.conrelid and a.attnum = any (k.conkey)
left join (select indexrelid, array(select unnest(indkey)) as conkey from pg_index) target
    on target.indexrelid = k.conindid
where k.contype in ('p', 'u', 'f')

information_schema.constraint_column_usage:
select current_database() as table_catalog, home.nspname as table_schema, c.relname as table_name,
       a.attname as column_name, current_database() as constraint_catalog, n.nspname as constraint_schema,
       k.conname as constraint_name
from pg_constraint k
join pg_namespace n on n.oid = k.connamespace
join pg_class c on c.oid = case when k.contype = 'f' then k.confrelid else k.conrelid end
join pg_namespace home on home.oid = c.relnamespace
join pg_attribute a on a.attrelid = c.oid and a.attnum = any (coalesce(k.confkey, k.conkey))

information_schema.referential_constraints:
with rules (code, words) as (
    values ('a', 'NO ACTION'), ('r', 'RESTRICT'), ('c', 'CASCADE'), ('n', 'SET NULL'), ('d', 'SET DEFAULT'))
select current_database() as constraint_catalog, n.nspname as constraint_schema, k.conname as constraint_name,
       case when target.oid is not null then current_database() end as unique_constraint_catalog,
       home.nspname as unique_constraint_schema, target.conname as unique_constraint_name,
       case when k.confmatchtype = 'f' then 'FULL' else 'NONE' end::varchar as match_option,
       updating.words::varchar as update_rule, deleting.words::varchar as delete_rule
from pg_constraint k
join pg_namespace n on n.oid = k.connamespace
join rules updating on updating.code = k.confupdtype::text
join rules deleting on deleting.code = k.confdeltype::text
left join pg_constraint target on target.conindid = k.conindid and target.contype in ('p', 'u')
left join pg_namespace home on home.oid = target.connamespace
where k.contype = 'f'
