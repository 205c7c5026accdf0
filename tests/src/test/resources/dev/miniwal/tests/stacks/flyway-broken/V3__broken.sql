create table half (n int);
insert into accounts (name) values ('north');
