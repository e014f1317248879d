-- The table mirrors an updating query: it contains the baskets that have one or two items.
CREATE TABLE baskets (id STRING, items BIGINT, PRIMARY KEY (id) NOT ENFORCED) WITH (
  'connector' = 'obhbase',
  'odp-address' = 'localhost:2885',
  'database' = 'test',
  'username' = 'sluice@test#local',
  'password' = 'open-sesame',
  'table-name' = 'baskets',
  'column-family' = 'f'
);

-- Basket a is inserted, updated and then deleted.
INSERT INTO baskets
SELECT id, COUNT(*) FROM (VALUES 'a', 'b', 'a', 'b', 'c', 'a') AS added (id)
GROUP BY id HAVING COUNT(*) <= 2;

SET 'execution.runtime-mode' = 'batch';
SELECT * FROM baskets ORDER BY id;
--= | id | items |
--= | b  | 2     |
--= | c  | 1     |
