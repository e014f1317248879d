-- Without a time column, each row is stored with its processing time. No row overwrites another.
SET 'execution.runtime-mode' = 'batch';

CREATE TABLE clicks (device STRING, pressure INT) WITH (
  'connector' = 'iotdb',
  'node-urls' = 'localhost:6667',
  'username' = 'root',
  'password' = 'root',
  'path' = 'root.processing',
  'device-column' = 'device'
);

INSERT INTO clicks VALUES ('valve', 1), ('valve', 2), ('valve', 3);

SELECT * FROM clicks ORDER BY pressure;
--= | device | pressure |
--= | valve  | 1        |
--= | valve  | 2        |
--= | valve  | 3        |
