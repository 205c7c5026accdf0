insert into note values (-1, 'migrated');
