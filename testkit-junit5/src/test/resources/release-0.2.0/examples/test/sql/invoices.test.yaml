scripts: [../../main/resources/sql/invoices.sql]
variables: {stage: test}
given:
  customers: [{customer_id: 7, name: Ann}]
  rates: |
    | currency | in_euros | valid_from          |
    | USD      |     0.90 | 2026-03-01 00:00:00 |
    | USD      |     0.80 | 2026-03-02 00:00:00 |
x-order: &order {order_id: 1, customer_id: 7, currency: USD, amount: 100, placed_at: 2026-03-01 09:00:00}
tests:
  - name: uses the rate that held when the order was placed
    given:
      orders:
        - *order
        - {<<: *order, order_id: 2, placed_at: 2026-03-02 09:00:00}
    expect:
      invoices: |
        | order_id | customer | euros |
        |        1 | Ann      |    90 |
        |        2 | Ann      |    80 |
    checks: [restart]

  - name: takes back the invoice of a cancelled order
    given:
      orders: [*order, {<<: *order, op: -D}]
    expect-changes:
      invoices: |
        | op | order_id | customer | euros |
        | +I |        1 | Ann      |    90 |
        | -D |        1 | Ann      |    90 |
