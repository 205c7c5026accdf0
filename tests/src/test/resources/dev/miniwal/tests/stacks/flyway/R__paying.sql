create or replace view paying as select name from accounts where plan = 'paid';
