-- Rows are stored with their event time. The path is a template: each column fills one level.
SET 'execution.runtime-mode' = 'batch';

CREATE TABLE readings (ts TIMESTAMP(3), site STRING, unit STRING, temperature FLOAT) WITH (
  'connector' = 'iotdb',
  'node-urls' = 'localhost:6667',
  'username' = 'root',
  'password' = 'root',
  'path' = 'root.event.{site}.{unit}',
  'time-column' = 'ts',
  'time-zone' = 'Asia/Shanghai'
);

INSERT INTO readings VALUES
  (TIMESTAMP '2024-02-01 00:00:00', 'north', 'pump 1', 21.5),
  (TIMESTAMP '2024-02-01 00:00:01', 'south', 'v1.2', 19.0);

SELECT * FROM readings ORDER BY ts;
--= | ts                      | site  | unit   | temperature |
--= | 2024-02-01 00:00:00.000 | north | pump 1 | 21.5        |
--= | 2024-02-01 00:00:01.000 | south | v1.2   | 19.0        |
