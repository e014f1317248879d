-- Each visit looks up its customer by row key. Pending keys are batched into one request.
CREATE TABLE customers (id INT, name STRING, PRIMARY KEY (id) NOT ENFORCED) WITH (
  'connector' = 'obhbase',
  'odp-address' = 'localhost:2885',
  'database' = 'test',
  'username' = 'sluice@test#local',
  'password' = 'open-sesame',
  'table-name' = 'customers',
  'column-family' = 'f',
  'lookup.cache' = 'partial',
  'lookup.partial-cache.max-rows' = '10000',
  'lookup.partial-cache.expire-after-write' = '1 min'
);

INSERT INTO customers VALUES (1, 'Ada'), (2, 'Grace');

CREATE VIEW visits AS SELECT customer, PROCTIME() AS seen FROM (VALUES 2, 3) AS t (customer);

SELECT v.customer, c.name
FROM visits AS v JOIN customers FOR SYSTEM_TIME AS OF v.seen AS c ON c.id = v.customer;
--= | customer | name  |
--= | 2        | Grace |
