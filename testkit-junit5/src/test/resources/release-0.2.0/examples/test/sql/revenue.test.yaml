scripts: [../../main/resources/sql/revenue.sql]
tests:
  - name: sums each minute
    given:
      sales: |
        | sold_at             | amount |
        | 2026-03-01 10:00:05 |     30 |
        | 2026-03-01 10:00:50 |     12 |
    expect:
      revenue:
        - {window_start: 2026-03-01 10:00:00, total: 42}
    checks: [restart, parallelism, crash]

  - name: drops a sale that comes after its minute has closed
    steps:
      - given: {sales: [{sold_at: 2026-03-01 10:00:05, amount: 30}]}
      - expect-changes: {revenue: []}
      - watermark: {sales: 2026-03-01 10:01:00}
      - expect-changes: {revenue: [{op: +I, window_start: 2026-03-01 10:00:00, total: 30}]}
      - given: {sales: [{sold_at: 2026-03-01 10:00:40, amount: 99}]}
      - expect-changes: {revenue: {rows: [], late-rows: 1}}

  - name: speaks the shop's and the dashboard's JSON
    given:
      sales:
        messages: ['{"sold_at": "2026-03-01T10:00:05", "amount": 19.99, "till": 4}']
    expect-messages:
      revenue:
        - key: '{"window_start":"2026-03-01 10:00:00"}'
          value: '{"window_start":"2026-03-01 10:00:00","total":19.99}'
