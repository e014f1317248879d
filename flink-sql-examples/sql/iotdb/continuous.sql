-- Reads the existing rows, then polls for new ones. A window closes when every device has passed it.
SET 'table.local-time-zone' = 'UTC';

CREATE TABLE readings (ts TIMESTAMP_LTZ(3), device STRING, temperature DOUBLE,
  WATERMARK FOR ts AS SOURCE_WATERMARK()) WITH (
  'connector' = 'iotdb',
  'node-urls' = 'localhost:6667',
  'username' = 'root',
  'password' = 'root',
  'path' = 'root.continuous',
  'device-column' = 'device',
  'time-column' = 'ts',
  'scan.mode' = 'continuous',
  'scan.continuous.lateness' = '5 s'
);

CREATE TABLE numbers (i BIGINT) WITH (
  'connector' = 'datagen',
  'number-of-rows' = '100',
  'fields.i.kind' = 'sequence',
  'fields.i.start' = '0',
  'fields.i.end' = '99'
);

INSERT INTO readings
SELECT TO_TIMESTAMP_LTZ(1706745600 + i, 0), 'pump-' || CAST(MOD(i, 2) AS STRING), 20 + MOD(i, 10)
FROM numbers;

-- ./run-sql stops an unbounded query when it reaches its LIMIT.
SELECT window_start, COUNT(*) AS readings, MAX(temperature) AS peak
FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' MINUTE))
GROUP BY window_start, window_end
LIMIT 1;
--= | window_start            | readings | peak |
--= | 2024-02-01 00:00:00.000 | 60       | 29.0 |
