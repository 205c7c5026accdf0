create sequence note_seq increment 50;
create table note (id bigint primary key, text varchar(255));
