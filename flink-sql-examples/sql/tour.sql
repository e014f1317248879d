-- A tour of Sluice. The lines that start with --= show what each query prints.
SET 'execution.runtime-mode' = 'batch';
SET 'table.local-time-zone' = 'UTC';

-- Writes sensor readings to IoTDB.
CREATE TABLE readings (ts TIMESTAMP_LTZ(3), device STRING, temperature DOUBLE) WITH (
  'connector' = 'iotdb',
  'node-urls' = 'localhost:6667',
  'username' = 'root',
  'password' = 'root',
  'path' = 'root.tour',
  'device-column' = 'device',
  'time-column' = 'ts'
);

CREATE TABLE numbers (i BIGINT) WITH (
  'connector' = 'datagen',
  'number-of-rows' = '100000',
  'fields.i.kind' = 'sequence',
  'fields.i.start' = '0',
  'fields.i.end' = '99999',
  'rows-per-second' = '1000000'
);

INSERT INTO readings
SELECT TO_TIMESTAMP_LTZ(1706745600 + i, 0), 'pump-' || CAST(MOD(i, 2) AS STRING), 20 + MOD(i, 10)
FROM numbers;

-- The aggregation is pushed down to IoTDB, which computes it from its statistics.
SELECT device, COUNT(*) AS readings, MAX(temperature) AS peak FROM readings GROUP BY device ORDER BY device;
--= | device | readings | peak |
--= | pump-0 | 50000    | 28.0 |
--= | pump-1 | 50000    | 29.0 |

-- Copies the readings to Druid, exactly once.
CREATE TABLE history (ts TIMESTAMP_LTZ(3), device STRING, temperature DOUBLE) WITH (
  'connector' = 'druid',
  'url' = 'localhost:8888',
  'datasource' = 'tour',
  'time-column' = 'ts'
);

INSERT INTO history SELECT * FROM readings;

-- Reads them back from Druid's segments, one segment per day.
SELECT CAST(ts AS DATE) AS `day`, COUNT(*) AS readings FROM history GROUP BY CAST(ts AS DATE) ORDER BY `day`;
--= | day        | readings |
--= | 2024-02-01 | 86400    |
--= | 2024-02-02 | 13600    |
