-- All ten types of SeaTunnel's Druid sink, written and read back. Without a
-- 'time-column', each row's time in Druid is its processing time.
SET 'execution.runtime-mode' = 'batch';

CREATE TABLE typed (
  c_boolean BOOLEAN, c_timestamp TIMESTAMP(0), c_string STRING, c_tinyint TINYINT, c_smallint SMALLINT,
  c_int INT, c_bigint BIGINT, c_float FLOAT, c_double DOUBLE, c_decimal DECIMAL(16, 1)
) WITH (
  'connector' = 'druid',
  'url' = 'localhost:8888',
  'datasource' = 'typed'
);

INSERT INTO typed VALUES
  (TRUE, TIMESTAMP '2020-02-02 02:02:02', 'a, "b"', CAST(1 AS TINYINT), CAST(2 AS SMALLINT), 3, 4, 4.3, 5.3, 6.3);

SELECT c_boolean, CAST(c_timestamp AS STRING) AS c_timestamp, c_string, c_decimal FROM typed;
--= | c_boolean | c_timestamp         | c_string | c_decimal |
--= | TRUE      | 2020-02-02 02:02:02 | a, "b"   | 6.3       |

SELECT c_tinyint, c_smallint, c_int, c_bigint, c_float, c_double FROM typed;
--= | c_tinyint | c_smallint | c_int | c_bigint | c_float | c_double |
--= | 1         | 2          | 3     | 4        | 4.3     | 5.3      |
