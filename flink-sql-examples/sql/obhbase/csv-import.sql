-- The row key concatenates the columns 0, 3, 2 and 1, and all seven become cells.
SET 'execution.runtime-mode' = 'batch';

CREATE TABLE lines (c1 STRING, c2 STRING, c3 STRING, c4 STRING, c5 STRING, c6 STRING, c7 STRING) WITH (
  'connector' = 'filesystem',
  'path' = '/tmp/sluice-seven-columns',
  'format' = 'csv'
);

-- This writes the sample. Remove it before you point the table at a file of your own.
INSERT OVERWRITE lines /*+ OPTIONS('path' = '/tmp/sluice-seven-columns') */ VALUES
  ('north', '1', 'a', 'x', 'tea', '2', 'paid'),
  ('north', '2', 'b', 'y', 'rice', '1', 'open'),
  ('south', '1', 'a', 'x', 'salt', '5', 'paid');

CREATE TABLE imported WITH (
  'connector' = 'obhbase',
  'odp-address' = 'localhost:2885',
  'database' = 'test',
  'username' = 'sluice@test#local',
  'password' = 'open-sesame',
  'table-name' = 'imported',
  'rowkey' = '{c1}{c4}{c3}{c2}',
  'column-family' = 'family1',
  'cell-columns' = 'c1, c2, c3, c4, c5, c6, c7'
) LIKE lines (EXCLUDING OPTIONS);

INSERT INTO imported SELECT * FROM lines;

-- The same table, as Flink's HBase connector would declare it.
CREATE TABLE cells (rowkey STRING, family1 ROW<c1 STRING, c7 STRING>) WITH (
  'connector' = 'obhbase',
  'odp-address' = 'localhost:2885',
  'database' = 'test',
  'username' = 'sluice@test#local',
  'password' = 'open-sesame',
  'table-name' = 'imported'
);

SELECT rowkey, family1.c1, family1.c7 FROM cells ORDER BY rowkey;
--= | rowkey   | c1    | c7   |
--= | northxa1 | north | paid |
--= | northyb2 | north | open |
--= | southxa1 | south | paid |
