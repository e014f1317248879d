-- Only the listed columns are stored.
SET 'execution.runtime-mode' = 'batch';

CREATE TABLE readings (ts BIGINT, device STRING, temperature FLOAT, moisture BIGINT, remark STRING) WITH (
  'connector' = 'iotdb',
  'node-urls' = 'localhost:6667',
  'username' = 'root',
  'password' = 'root',
  'path' = 'root.chosen',
  'device-column' = 'device',
  'time-column' = 'ts',
  'measurement-columns' = 'temperature, moisture'
);

INSERT INTO readings VALUES (1, 'bed', 36.5, 100, 'not stored');

-- A table can also be defined by a query in IoTDB's own SQL.
CREATE TABLE series (`Timeseries` STRING, `DataType` STRING) WITH (
  'connector' = 'iotdb',
  'node-urls' = 'localhost:6667',
  'username' = 'root',
  'password' = 'root',
  'scan.query' = 'SHOW TIMESERIES root.chosen.**'
);

SELECT * FROM series ORDER BY 1;
--= | Timeseries                  | DataType |
--= | root.chosen.bed.moisture    | INT64    |
--= | root.chosen.bed.temperature | FLOAT    |
