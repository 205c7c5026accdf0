drop table if exists pets cascade;
create table pets (
    id bigserial primary key,
    name varchar(20) not null unique,
    born date,
    weight numeric(5, 2) default 1
);
