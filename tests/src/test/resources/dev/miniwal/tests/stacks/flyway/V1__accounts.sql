create type plan as enum ('free', 'paid');
create sequence invoices start 100;
create table accounts (id bigint generated always as identity primary key, name text not null unique, plan plan);
insert into accounts (name, plan) values ('north', 'free'), ('south', 'paid');
