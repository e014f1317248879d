-- A catalog reads and writes existing IoTDB data without DDL.
SET 'execution.runtime-mode' = 'batch';
SET 'table.local-time-zone' = 'UTC';

CREATE TABLE readings (ts BIGINT, device STRING, temperature DOUBLE) WITH (
  'connector' = 'iotdb',
  'node-urls' = 'localhost:6667',
  'username' = 'root',
  'password' = 'root',
  'path' = 'root.browsed',
  'device-column' = 'device',
  'time-column' = 'ts'
);

INSERT INTO readings VALUES (1000, 'pump', 20.5), (2000, 'gate', 7.0);

CREATE CATALOG iotdb WITH (
  'type' = 'iotdb',
  'node-urls' = 'localhost:6667',
  'username' = 'root',
  'password' = 'root'
);

USE iotdb.`root.browsed`;

SHOW TABLES;
--= | table name |
--= | **         |
--= | gate       |
--= | pump       |

SELECT * FROM `**` ORDER BY `time`;
--= | time                    | device | temperature |
--= | 1970-01-01 00:00:01.000 | pump   | 20.5        |
--= | 1970-01-01 00:00:02.000 | gate   | 7.0         |
