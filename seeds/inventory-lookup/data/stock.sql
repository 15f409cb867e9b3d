create table stock (
  sku text primary key,
  item_type text not null,
  warehouse_id text not null,
  units integer not null
);

insert into stock values
  ('RS-41-A', 'running shoes', 'A', 96),
  ('RS-41-B', 'running shoes', 'B', 180),
  ('RS-43-B', 'running shoes', 'B', 241),
  ('HB-42-B', 'hiking boots', 'B', 37),
  ('HB-42-C', 'hiking boots', 'C', 58),
  ('SA-39-A', 'sandals', 'A', 12);
