-- A join on the device alone returns its latest values. Join on the time too for one exact row.

CREATE TABLE readings (ts BIGINT, device STRING, temperature DOUBLE) WITH (
  'connector' = 'iotdb',
  'node-urls' = 'localhost:6667',
  'username' = 'root',
  'password' = 'root',
  'path' = 'root.lookup',
  'device-column' = 'device',
  'time-column' = 'ts'
);

INSERT INTO readings VALUES (1, 'pump', 20.5), (2, 'pump', 23.0);

CREATE VIEW alarms AS SELECT device, PROCTIME() AS raised FROM (VALUES ('pump'), ('unknown')) AS t(device);

SELECT a.device, r.ts, r.temperature
FROM alarms AS a JOIN readings FOR SYSTEM_TIME AS OF a.raised AS r ON r.device = a.device;
--= | device | ts | temperature |
--= | pump   | 2  | 23.0        |
