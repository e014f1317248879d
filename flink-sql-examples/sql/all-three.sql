-- Reads IoTDB continuously, looks up each device's site in ObHBase, and writes per-minute peaks to Druid.
SET 'table.local-time-zone' = 'UTC';

CREATE TABLE pumps (device STRING, site STRING, PRIMARY KEY (device) NOT ENFORCED) WITH (
  'connector' = 'obhbase',
  'odp-address' = 'localhost:2885',
  'database' = 'test',
  'username' = 'sluice@test#local',
  'password' = 'open-sesame',
  'table-name' = 'pumps',
  'column-family' = 'f'
);

CREATE TABLE readings (
  ts TIMESTAMP(3),
  device STRING,
  temperature DOUBLE,
  arrived AS PROCTIME(),
  WATERMARK FOR ts AS SOURCE_WATERMARK()
) WITH (
  'connector' = 'iotdb',
  'node-urls' = 'localhost:6667',
  'username' = 'root',
  'password' = 'root',
  'path' = 'root.pipeline',
  'device-column' = 'device',
  'time-column' = 'ts',
  'scan.mode' = 'continuous',
  'scan.continuous.lateness' = '5 s'
);

CREATE TABLE peaks (window_start TIMESTAMP(3), site STRING, peak DOUBLE) WITH (
  'connector' = 'druid',
  'url' = 'localhost:8888',
  'datasource' = 'site_peaks',
  'time-column' = 'window_start',
  -- These few rows fit inside a checkpoint. In production, set 'execution.checkpointing.dir' instead.
  'sink.inline.max-pending-size' = '4 mb'
);

INSERT INTO pumps VALUES ('p1', 'north'), ('p2', 'south');

INSERT INTO readings VALUES
  (TIMESTAMP '2024-02-01 08:00:10', 'p1', 20.5), (TIMESTAMP '2024-02-01 08:00:40', 'p1', 23.0),
  (TIMESTAMP '2024-02-01 08:00:20', 'p2', 18.0),
  (TIMESTAMP '2024-02-01 08:01:30', 'p1', 21.0), (TIMESTAMP '2024-02-01 08:01:30', 'p2', 19.0);

CREATE VIEW located AS
SELECT r.ts, p.site, r.temperature
FROM readings AS r JOIN pumps FOR SYSTEM_TIME AS OF r.arrived AS p ON p.device = r.device;

-- This job is unbounded, so it runs in the background. Each checkpoint commits to Druid.
SET 'execution.checkpointing.interval' = '3 s';
SET 'table.dml-sync' = 'false';

INSERT INTO peaks
SELECT window_start, site, MAX(temperature)
FROM TABLE(TUMBLE(TABLE located, DESCRIPTOR(ts), INTERVAL '1' MINUTE))
GROUP BY window_start, window_end, site;

SET 'execution.runtime-mode' = 'batch';

-- Makes ./run-sql wait until the next query has this many rows.
SET 'run-sql.await-rows' = '2';
SELECT * FROM peaks ORDER BY site;
--= | window_start            | site  | peak |
--= | 2024-02-01 08:00:00.000 | north | 23.0 |
--= | 2024-02-01 08:00:00.000 | south | 18.0 |
