create table payments (id serial primary key, account bigint not null references accounts, cents int);
create index on payments (account);
alter table accounts add column opened date not null default '2024-01-01';
