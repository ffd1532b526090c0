tables:
  orders: customer STRING, amount DOUBLE
queries:
  events: SELECT UUID() AS event_id, customer, amount * 1.2 AS total FROM orders
tests:
  - name: excludes a generated column from the checks
    given:
      orders: [{customer: ann, amount: 10}, {customer: bob, amount: 5}]
    expect:
      events: {ignoring-columns: [event_id], rows: [{customer: ann, total: 12}, {customer: bob, total: 6}]}
    checks:
      - {check: restart, ignoring-columns: [event_id]}
      - {check: {cluster: 4}, on-columns: [customer, total], tolerance: 0.01}
