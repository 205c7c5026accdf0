package dev.miniwal.tests;

import java.util.List;
import java.util.stream.Stream;

/**
 * Draws statements from a grammar.
 *
 * <p>SQL leaves open which rows and subexpressions are evaluated, and in what order. So the ordinary expressions here
 * cannot fail, and a statement has at most one risky operation, on one row or with one way to fail. Nor do results
 * depend on the order of rows: doubles are not summed, and values that are equal yet look different are not grouped.
 */
final class RandomSql {
    private static final String GRAMMAR = """
            script: {one}; {one}; {one}; {one}; {one}; {one}; {one}; {one}; {one}; {one}; {one}; {one}; {session}
            one: {query}; {query}; {query}; {query}; {grouped}; {risky}; {risky}; {insert}; {insert}; {insert};
              {change}; {change}; {keyed}; {keyed}; {keyed}; {confused}
            session: begin;{insert};{change};{one};commit; begin;{one};{change};{one};rollback; set time zone {zone}
            zone: 'UTC'; 'America/New_York'; 'Asia/Kolkata'
            query: select {any}, {any} from t where {bool}; select id, {any} from t where {where};
              select id, {any} from t where {bool} order by 2 {direction}, id limit {small};
              select * from t order by {any_column} {direction}, id desc limit {small} offset {small};
              select id from t where {where} order by id limit {small} for update; select {any}, {any} from t;
              select distinct {groupable} from t where {bool}
            direction: asc; desc; nulls first; desc nulls last
            where: id = {id}; id {compare} {id}; id between {id} and {id}; id in ({id}, {id}, {integer_value});
              id > {id} and id <= {id} and {bool}; {id} {compare} id; id = {id} or id = {id}; id {compare} {number_value}
            grouped: select {aggregate}, {aggregate} from t where {bool};
              select {groupable}, {aggregate} from t group by 1;
              select b, v, {aggregate} from t group by v, b having count(*) {compare} {small} order by 1, 2;
              select {any_column}, count(*) from t group by id; select {any_column} from t group by {any_column} limit 0
            groupable: b; s; v; c; n; u; y; l; ts; ({bool}); ({int}); (({text})::text)
            aggregate: count(*); count({any}); count(distinct {groupable}); sum({int}); sum({exact}); avg({int});
              avg({exact}); min({groupable}); max({groupable}); bool_and({bool}); bool_or({bool});
              count(*) filter (where {bool}); sum(distinct s); string_agg(distinct x, ',')
            risky: select {number_column} {arithmetic} {number} from t where id = {id};
              select {number_column} {arithmetic} {number_value} from t where id = {id};
              select {any_column}::{type} from t where id = {id}; select {value}::{type};
              select ({number_value}) {arithmetic} ({number_value}); select {int_column} * {int_column} from t;
              select substr(x, {int}, {int}), x from t where id = {id}; select -{int_column} from t;
              select {number_column} / {small}, {number_column} from t where id = {id}; select {id} % {small};
              select {any_column}::text::{type} from t where id = {id}; select l - ({integer_value}) from t
            confused: select {any_column} {compare} {any_column} from t; select coalesce({any_column}, {any_column}) from t;
              select {any_column} * {any_column} from t where false; select {any_column} || {any_column} from t;
              select id from t where {any_column}; select {function}({any_column}) from t where false;
              select case when b then {any_column} else {any_column} end from t; select id from t where {any_column} = {value};
              select nullif({any_column}, {any_column}) from t; select greatest({any_column}, {any_column}) from t;
              update t set {plain_column} = {any_column} where id = {id}; update t set {plain_column} = {value} where id = {id}
            function: abs; round; floor; length; upper; sum; avg; min; count; md5; octet_length
            insert: insert into t values {row}; insert into t values {row}, {row} returning *;
              insert into t values {row}, {row} on conflict do nothing; insert into t (id, {plain_column}) values ({id}, {value});
              insert into t values {row} on conflict (id) do update set x = excluded.x, nn = t.nn + 1 where t.b returning id, nn;
              insert into t values {row}, {row} on conflict (id) do update set i = excluded.i, m = excluded.m;
              insert into t (id, x) select g, g from generate_series({id}, {id}, 7) g on conflict (id) do nothing
            row: ({id}, {truth_value}, {s_value}, {i_value}, {integer_value}, {n_value}, {exact_value}, {double_value},
              {text_value}, {short_value}, {short_value}, {bytes_value}, {uuid_value}, {time_value}, {time_value}, {lsn_value}, default)
            change: update t set i = {int}, x = {short_value}, b = {bool} where {where} returning id, i, x, b;
              update t set {number_column} = {number_column} where id = {id}; update t set nn = s where {where};
              update t set s = s * {small} where {where}; update t set v = left({text}, 7) where {where};
              update t set id = {id} where id = {id}; delete from t where {where} and {bool} and {bool} returning id;
              delete from t where id = {id}; update t set nn = default, c = v::char(2) where {bool}
            keyed: insert into k values ({text_value}, {exact_value}, {integer_value}) on conflict do nothing;
              insert into k values ({short_value}, {exact_value}, {id}); select * from k where a = {short_value} order by a, b;
              select * from k where a {compare} {text_value} order by a, b; select * from k order by a, b limit 9;
              select * from k where a in ({short_value}, {short_value}) and b {compare} {number_value} order by a, b;
              update k set z = {id} where a = {short_value} and b > {exact_value}; delete from k where a = {text_value};
              insert into {keyed_row} on conflict do nothing; select * from {keyed_table} order by 1;
              select * from ku order by b, l, u, tz;
              select * from kd where d {compare} {double_value}; select * from ky where y {compare} {bytes_value};
              select * from kc where c {compare} {short_value}; select * from kg where g {compare} {number_value}
            keyed_row: kd values ({double_value}); ky values ({bytes_value}); kc values ({short_value}); kg values ({integer_value});
              ku values ({uuid_value}, {lsn_value}, {time_value}, {truth_value})
            keyed_table: kd; ky; kc; kg
            any: {any_column}; {bool}; {int}; {number}; {text}; {exact}
            bool: b; {number} {compare} {number}; ({text}) {compare} ({text}); ({bool}) and ({bool}); ({bool}) or ({bool});
              not ({bool}); ({any}) is null; ({any}) is not null; {int} in ({int}, {s_value}, {s_value});
              {int} not in ({s_value}, {s_value}); {number} between {number} and {number}; ({text}) like {pattern};
              ({text}) not ilike {pattern}; {number} is distinct from {number}; ({bool}) is not true; ({bool}) is false;
              ts {compare} tz; tz {compare} {time_value}; y {compare} {bytes_value}; u {compare} {uuid_value};
              l {compare} {lsn_value}; ({bool}) = ({bool}); c {compare} {short_value}
            int: (s % 100); (i % 50); nn; {small}; ({int} + {int}); ({int} - {int}); ({int} % 9 * {small}); ({int} / 3);
              (- {int}); abs({int}); length({text}); coalesce({int}, {int}); nullif({int}, {int}); ({bool})::int;
              (case when {bool} then {int} else {int} end); (case {int} when 1 then {int} when 2 then 0 end);
              greatest({int}, {int}); position({short_value} in x); octet_length({text})
            exact: n; m; g; {int}; ({exact} + n); (m * {exact}); ({exact} / 7.0); (n - {exact}); (m % 2.5);
              round({exact}, {small}); trunc(n, -1); ceil(m); floor(n); abs(m); coalesce(n, {int}); (l - '0/10'::pg_lsn)
            number: {number_column}; {int}; {exact}; (d / 4 + {exact}); round(d); ({exact})::float8; least(d, {int})
            text: x; v; c; ({text} || {text}); ({text} || {short_value}); ({text} || {any_column}); upper({text});
              lower({text}); substr({text}, {int}); substr({text}, {int}, {small}); left({text}, {int}); right({text}, {int});
              trim({text}); replace({text}, 'a', {short_value}); repeat({text}, {small}); ({any})::text; ({any})::char(3);
              ({any})::varchar(4); coalesce({text}, {text}); (case when {bool} then {text} else {short_value} end); md5(x)
            any_column: id; {plain_column}; {plain_column}; {plain_column}; {plain_column}; {plain_column}
            plain_column: b; s; i; g; n; m; d; x; v; c; y; u; ts; tz; l
            number_column: s; i; g; n; m; d
            int_column: s; i; g
            type: bool; smallint; int; bigint; numeric; numeric(4,1); float8; text; varchar(3); char(2); uuid; timestamp(2);
              timestamptz; pg_lsn
            compare: =; <>; <; <=; >; >=
            arithmetic: +; -; *; /; %
            small: 0; 1; 2; 3; 4; 5
            id: {small}; 1{small}; 2{small}; 3{small}; -{small}; 25{small}
            value: {truth_value}; {s_value}; {exact_value}; {text_value}; {time_value}; {lsn_value}; {uuid_value}; '1{small}'; ' t'
            number_value: {integer_value}; {exact_value}; {small}; ({double_value})::float8
            truth_value: true; false; true; null
            s_value: {small}; -{small}; {id}; {id}; null; 32767; -32768
            i_value: {s_value}; {s_value}; 2147483647; -2147483648; 65536
            integer_value: {i_value}; {i_value}; {i_value}; 9223372036854775807; -9223372036854775807; -257; 4294967296
            n_value: {id}.{small}5; {id}; null; 999999.99; 0.005; -1.995
            exact_value: {id}.{small}; {id}; 0.000{small}; 1{small}e{small}; -2.50; 123456789012.3456789; null; 0.5; 1.5
            double_value: {exact_value}; '{id}.5'; '1e3{small}'; '-1e-{small}'; '0.1'; 1.0 / 3; '1e15'; '-0'
            text_value: {short_value}; {short_value}; 'Hello, World'; '12'; ' -3.5 '; 'it''s'; 'a%b_c'; '𝄞ﬁ'; E'tab\\\\t'
            short_value: 'a'; 'ab'; 'B'; ''; 'a '; ' a'; 'é'; 'abc'; '7'; null
            pattern: 'a%'; '%a%'; '_'; '%b_'; ''; '%'; 'a\\%%'; '_%_'; 'a!_' escape '!'; '% '
            bytes_value: '\\x'; '\\x00'; '\\x0001'; '\\x0000'; '\\xff'; '\\x01'; 'ab\\\\'; null
            uuid_value: 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a1{small}'; '{small}0000000000000008000000000000000'; null
            time_value: '2020-01-1{small}'; '1999-12-31 23:59:59.99{small}5'; '2024-11-03 0{small}:30:00'; null;
              '2024-03-10T0{small}:30'; '2030-06-01 12:00:00+0{small}:30'
            lsn_value: '0/{small}'; '1{small}/ABCDEF'; 'FFFFFFFF/FFFFFFFF'; null
            """;

    private final SqlGrammar grammar;

    RandomSql(long seed) {
        grammar = new SqlGrammar(GRAMMAR, seed);
    }

    List<String> setUp() {
        return List.of(
                """
                create table t (id int primary key, b boolean, s smallint, i int, g bigint, n numeric(8,2), m numeric,
                    d double precision, x text, v varchar(5), c char(3), y bytea, u uuid, ts timestamp, tz timestamptz,
                    l pg_lsn, nn int not null default 1 + 1)""",
                "create table k (a text, b numeric, z bigint, primary key (a, b))",
                "create table kd (d float8 primary key)",
                "create table ky (y bytea primary key)",
                "create table kc (c char(3) primary key)",
                "create table kg (g bigint primary key)",
                "create table ku (u uuid, l pg_lsn, tz timestamptz, b bool, primary key (b, l, u, tz))");
    }

    /** One statement, or a transaction of several. */
    String script() {
        return grammar.draw("script");
    }

    List<String> tearDown() {
        return Stream.of("commit", "select * from t", "select * from k", "drop table t, k, kd, ky, kc, kg, ku")
                .toList();
    }
}
