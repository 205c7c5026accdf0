-- A comment; with a semicolon.
insert into pets (name, born) values ('Rex; the first', '2020-02-03'), ('Tom', null);
