CREATE TABLE t (k INT, a INT, b INT) WITH ('connector' = 'kafka', 'format' = 'json');
CREATE TABLE sink (k INT PRIMARY KEY NOT ENFORCED, n BIGINT) WITH ('connector' = 'upsert-kafka');
INSERT INTO sink SELECT k, SUM(a) FROM t GROUP BY k;
