# With values.test.yaml, this uses each key of the format's version 1.
version: 1
scripts: [totals.sql]
variables: {topic: orders}
x-orders: &orders
  - {customer: ann, amount: 5, ts: 2026-03-01 10:00:00}
  - {customer: ann, amount: 7, ts: 2026-03-01 10:00:01}
x-twelve: &twelve
  expect: {totals: [{customer: ann, total: 12}]}
tests:
  - name: rows as maps, through an anchor
    given: {orders: *orders}
    <<: *twelve
    checks: [restart, parallelism, arrival-order, crash, batch, deterministic-updates, {cluster: 2}, {upgrade-from: totals.sql}]
    replay-budget: 20
    seed: 7
  - name: rows in files
    given: {orders: {rows: orders.csv}}
    expect: {totals: totals.txt}
  - name: rows in place of a view
    given:
      sizable: |
        | customer | amount |
        | bob      | 1      |
    expect:
      totals: |
        | customer | total |
        | bob      | 1     |
  - name: a view and a query
    queries: {counted: SELECT COUNT(*) AS n FROM orders}
    given: {orders: *orders}
    expect:
      sizable: {size: 2, contains: [{customer: ann, amount: 5}], does-not-contain: [{customer: ann, amount: 1}]}
      counted: [{n: 2}]
    expect-schema:
      sizable: customer STRING, amount INT
      counted: {columns: n BIGINT, ignoring: [nullability, length, column-order]}
  - name: messages in and out
    given:
      orders:
        messages:
          - '{"customer": "ann", "amount": 5, "ts": "2026-03-01 10:00:00"}'
          - {key-hex: '6b', value: '{"customer": "bob", "amount": 2, "ts": "2026-03-01 10:00:00"}', headers: {h: x}, time: 2026-03-01T10:00:00Z}
    expect-messages:
      totals:
        - {key: ann, value: '{"customer":"ann","total":5}'}
        - {value-hex: 7b22637573746f6d6572223a22626f62222c22746f74616c223a327d}
  - name: changes through a restart, a crash and an upgrade
    parallelism: 2
    steps:
      - given: {orders: [{customer: ann, amount: 5, ts: 2026-03-01 10:00:00}]}
      - expect-changes: {totals: [{op: +I, customer: ann, total: 5}]}
      - restart
      - checkpoint
      - given: {orders: [{customer: ann, amount: 7, ts: 2026-03-01 10:00:01}]}
      - crash
      - expect-changes: {totals: [{op: +U, customer: ann, total: 12}, {op: +U, customer: ann, total: 12}]}
      - upgrade: {scripts: [totals.sql], parallelism: 3}
      - given: {orders: [{customer: ann, amount: 8, ts: 2026-03-01 10:00:02}]}
      - end-input
      - expect: {totals: [{customer: ann, total: 20}]}
  - name: watermarks and late rows
    watermarks: manual
    queries:
      minutes: |
        SELECT window_start, COUNT(*) AS n
        FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end
    steps:
      - given: {orders: *orders}
      - expect-changes: {minutes: []}
      - watermark: {orders: 2026-03-01 10:01:00}
      - given: {orders: *orders}
      - idle: orders
      - expect: {minutes: {rows: [{n: 2}], on-columns: [n], late-rows: 2}}
    checks: {minutes: [{releases-state-within: 1 h}]}
  - name: an error
    sql: CREATE VIEW broken AS SELECT nothing FROM orders
    expect-error: Column 'nothing' not found
