create sequence orders_seq increment 50;
create table orders (id bigint primary key, item varchar(100) not null unique);
