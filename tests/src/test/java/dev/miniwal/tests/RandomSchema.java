package dev.miniwal.tests;

import java.util.List;

/**
 * Draws three related tables with their indexes and constraints, and statements over them.
 *
 * <p>The rules of {@link RandomSql} hold here too. A change that could break two constraints touches one row, so that
 * the order of rows does not decide which it breaks. PostgreSQL checks unique indexes in the order of their creation.
 */
final class RandomSchema {
    private static final String GRAMMAR = """
            schema: create type mood as enum ('sad', 'ok', 'glad');create sequence seq increment {step}
            tables: create table p (id int primary key, a int {unique}, b int {check}, x text, {extras});create table q (id int
              primary key, a int references p {action}, b int {default}, x text, {extras});create table r (id int, a int, b int
              {check}, x text, {extras}, foreign key (a) references q {action});create view w as select p.id, q.a, q.b, p.x, p.d,
              q.m, p.ar, q.j, p.f from p {side} join q on p.id = q.a
            extras: d date, m mood, ar int[], j jsonb, f real
            step: 1; 7; -2
            unique: null; unique
            check: null; check (b < 6); not null
            default: null; default 3
            action: on delete cascade; on delete cascade on update cascade; on delete set null on update set null;
              on delete restrict; on update cascade; on delete no action
            script: {one}; {one}; {one}; {one}; {one}; {one}; {one}; {one}; {one}; {one}; {one}; {one}; {block}; {ddl}
            block: begin;{write};savepoint s;{write};{write};rollback to s;{query};{write};commit;
              begin isolation level repeatable read;savepoint s;{write};release s;{query};rollback;
              begin;{write};savepoint s;{ddl};{write};{query};rollback to s;{query};commit;
              begin;truncate r;{query};{query};rollback; begin;truncate p cascade;{query};{query};rollback
            one: {query}; {query}; {query}; {query}; {write}; {write}
            ddl: create index i{n} on {table} ({key}); create index i{n} on {table} ({key}, {key}); drop index if exists i{n};
              create index i{n} on {table} ({key}) where b > {n}; create unique index i{n} on r (id, {column});
              alter table {table} add constraint c{n} check (a + b <> 1{n}); alter table {table} drop constraint if exists c{n};
              alter table r add column z int default {n}; alter table r drop column if exists z; alter table r alter z type bigint;
              alter table r alter id set not null; alter table r alter id drop not null; alter table q alter b set default {n};
              create temp table tt as select id, a from {source};select * from tt;drop table tt
            key: a; b; a; x; id; (a + b); lower(x); d; m; b desc
            write: {insert}; {insert}; {insert}; {insert}; update {table} set {column} = {value} where id = {id} and id = a;
              update q set {column} = {value} where id = {id}; update p set {column} = {value} where id = {id} returning *;
              update p set id = {id} where id = {id}; update q set id = {id} where id = {id}; delete from {table} where id = {id};
              update q t set x = u.x from p u where u.id = t.a and {on} returning t.id, u.id, t.x;
              delete from r t using q u where t.a = u.id and {on} and {t_test} returning t.id; select nextval('seq')
            insert: insert into {table} values {row}; insert into {table} values {row} on conflict do nothing;
              insert into p values {row} on conflict ({target}) do update set x = excluded.x returning id, x
            target: id; a
            row: ({id}, {value}, {value}, {text}, {date}, {mood}, {array}, {json}, {real})
            query: select {item}, {item}, u.id from {pair}; select t.id, u.id from {pair} where {test};
              select t.id, u.id, v.id from {pair} {side} join {source} v on v.{column} = {int} where {test};
              select t.id, u.id, v.b from {source} t {side} join ({source} u {side} join {source} v on u.{column} = v.{column}) on {on};
              select t.id, u.id, v.id from {source} t, {source} u, {source} v where {on} and v.{column} = {int} and {test};
              select {column}, t.x, u.x from {source} t {side} join {source} u using (id, a, b);
              select a, t.id, u.id from {source} t {side} join {source} u using (a) where a {compare} {n} or a is null;
              select {item}, count(*), {aggregate} from {pair} group by 1 having count(*) > {n} / 3;
              select t.id, {sub} from {source} t; select t.id, t.a from {source} t where {sub_test} and {t_test};
              select t.id, {sub_test} from {source} t; select * from {table} t where {t_test} and {t_test};
              select {column}, x from {source} t {set} select {column}, x from {source} u;
              select {column} from {source} t {set} (select b from {source} u {set} values ({n}), (null)) order by 1 {direction};
              with c as (select * from {source} t where {t_test}) select t.id, u.b from c t {side} join c u on {on};
              select distinct on (t.a) t.a, t.b from {source} t order by t.a {direction}, t.b {direction};
              select {column} from {table} order by 1 {direction} offset {n} fetch first {n} rows only;
              select a, b, {window} from {source} t order by 1, 2, 3; select t.id, e from {source} t, unnest(t.ar) e;
              select t.id, u.n from {source} t left join lateral (select max(b) n from {source} u where {on}) u on u.n > {n}
            pair: {source} t {side} join {source} u on {on}; {source} t {side} join {source} u on {on} and {test};
              {source} t left join {source} u on {test}; {source} t cross join {source} u
            source: p; q; r; {table}; w; (select * from {table} t where {t_test}); (select * from {table} limit 0);
              (select id, coalesce(a, 1) a, 2 b, x, d, m, ar, j, f from {table});
              (select min(id) id, a, count(*)::int b, max(x) x, min(d) d, max(m) m, max(ar) ar, null::jsonb j, max(f) f from {table} group by a);
              (select id, a, b, x, d, m, ar, j, f from {table} union all select * from p)
            table: p; q; r
            side: inner; inner; left; left; right; full
            on: t.{column} = u.{column}; u.id = t.a; t.id = u.a; t.a = u.a and t.b = u.b; t.x = u.x; t.a + 1 = u.{column}; t.d = u.d
            test: {t_test}; u.{column} {compare} {n}; u.{column} is null; {int} {compare} {int}; ({test} or {test});
              coalesce(u.a, 0) = {n}; t.x is not distinct from u.x; not ({test})
            t_test: t.{column} {compare} {value}; t.{column} = {n}; t.{column} is null; t.{column} in ({n}, {value}, {id});
              t.a + t.b = {n}; lower(t.x) = {text}; t.x {compare} {text}; t.b > {n}; t.d {compare} {date}; t.m {compare} {mood};
              t.a = any (t.ar); t.x ~ '^[aA]'; t.j ->> 'k' = '1'; t.f {compare} {real}; t.a between {n} and {id}; t.a = {n}.{n}
            sub: (select {aggregate} from {source} u where {on}); (select max(u.a) + t.b from {source} u);
              (select u.b from p u where u.id = t.a); array(select u.b from {source} u where {on} group by 1 having u.b = {n})
            sub_test: exists (select 1 from {source} u where {on}); not exists (select from {source} u where {on} and {test});
              t.{column} in (select {column} from {source} u); t.{column} not in (select u.b from {source} u where {test});
              t.{column} {compare} any (select u.a from {source} u where {on}); t.b {compare} all (select a from {source} u);
              (t.a, t.b) in (select a, b from {source} u); (t.a, t.b) not in (select a, id from {source} u);
              exists (select from {source} u where u.a in (select v.id from {source} v where v.b = t.b))
            aggregate: count(u.a); sum(u.b); min(u.x); max(u.d); avg(u.a); count(distinct u.b); max(u.m); cardinality(array_agg(u.a))
            window: rank() over (partition by a order by b); dense_rank() over (order by a desc); count(*) over ();
              row_number() over (order by a, b); sum(b) over (partition by a); sum(b) over (order by a)
            set: union; union all; intersect; intersect all; except; except all
            item: {int}; t.x; u.x; t.d + u.a; t.d - u.d; extract({field} from t.d); date_trunc('{field}', u.d::timestamp); t.m; u.ar;
              t.d + u.b * interval '1 month 1 day 90 minutes'; t.ar[u.a]; t.ar || u.b; t.j -> 'k'; u.j ->> 0; t.f + u.f; t.f * u.a;
              concat(t.x, u.a, t.d); (t.d + time '10:30' + u.a * interval '5 hours')::time; t.d::timestamp - u.d; t.ar && u.ar
            field: year; month; day; week; quarter
            int: t.{column}; u.{column}; coalesce(t.a, u.b); t.b + u.a
            column: id; a; b
            compare: =; <>; <; <=; >; >=
            direction: asc; desc; nulls first; desc nulls last
            n: 0; 1; 2; 3; 4; 5
            id: {n}; {n}; 6; 7; 8; 9; 1{n}
            value: {n}; {n}; {id}; null
            text: 'a'; 'A'; 'b'; ''; null
            date: '2024-01-31'; '2021/1/1'; '2024-02-2{n}'; null
            mood: 'sad'; 'ok'; 'glad'; null
            array: array[{n}, {value}]; '{ }'; '{ {n}}'; null
            json: '{"k": {n}}'; '[{n}, "x"]'; '{"k": {"z": [], "y": null}}'; null
            real: 0.1; {n}.5; -1e10; null
            """;

    private final SqlGrammar grammar;

    RandomSchema(long seed) {
        grammar = new SqlGrammar(GRAMMAR, seed);
    }

    List<String> setUp() {
        return List.of(grammar.draw("schema"), grammar.draw("tables"), grammar.draw("ddl"), grammar.draw("ddl"));
    }

    String insert() {
        return grammar.draw("insert");
    }

    /** One statement, or a transaction of several. */
    String script() {
        return grammar.draw("script");
    }

    String tearDown() {
        return "table p; table q; table r; drop table p, q, r cascade; drop type mood; drop sequence seq";
    }
}
