/* Three products of the login stream, in one job.
   The gateway delivers at least once; an attempt's id tells repeats apart. */
CREATE TABLE attempts (
  attempt_id STRING,
  account    STRING,
  succeeded  BOOLEAN,
  made_at    TIMESTAMP(3),
  read_at AS PROCTIME(),
  WATERMARK FOR made_at AS made_at - INTERVAL '5' SECOND
) WITH (
  'connector' = 'kafka',
  'topic' = 'gateway.logins',
  'properties.bootstrap.servers' = '${kafka.servers}',
  'properties.group.id' = 'logins',
  'format' = 'csv'
);

CREATE TABLE audit_log (attempt_id STRING, account STRING, PRIMARY KEY (attempt_id) NOT ENFORCED)
WITH ('connector' = 'jdbc', 'url' = '${audit.url}', 'table-name' = 'logins');

CREATE TABLE most_failures (
  place    BIGINT,
  account  STRING,
  failures BIGINT,
  PRIMARY KEY (place) NOT ENFORCED
) WITH ('connector' = 'elasticsearch-7', 'hosts' = '${search.hosts}', 'index' = 'most-failures');

CREATE TABLE alerts (account STRING, failures BIGINT, entered_at TIMESTAMP(3))
WITH (
  'connector' = 'kafka',
  'topic' = 'security.alerts',
  'properties.bootstrap.servers' = '${kafka.servers}',
  'format' = 'json'
);

CREATE VIEW unique_attempts AS
SELECT attempt_id, account, succeeded
FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY attempt_id ORDER BY read_at) AS delivery
  FROM attempts
)
WHERE delivery = 1;

BEGIN STATEMENT SET;

INSERT INTO audit_log
SELECT attempt_id, account FROM unique_attempts;

INSERT INTO most_failures
SELECT place, account, failures
FROM (
  SELECT *, ROW_NUMBER() OVER (ORDER BY failures DESC) AS place
  FROM (SELECT account, COUNT(*) AS failures FROM unique_attempts WHERE NOT succeeded GROUP BY account)
)
WHERE place <= 2;

-- Someone got in after three or more failures; it may have been a guess.
INSERT INTO alerts
SELECT account, failures, entered_at
FROM attempts
MATCH_RECOGNIZE (
  PARTITION BY account
  ORDER BY made_at
  MEASURES COUNT(failure.attempt_id) AS failures, success.made_at AS entered_at
  AFTER MATCH SKIP PAST LAST ROW
  PATTERN (failure{3,} success) WITHIN INTERVAL '1' MINUTE
  DEFINE failure AS NOT failure.succeeded, success AS success.succeeded
);

END;
