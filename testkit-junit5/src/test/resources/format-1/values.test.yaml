tables:
  t: s STRING, n INT, d DOUBLE, tags ARRAY<STRING>, r ROW<a INT>
  changes: {schema: 'k STRING, v INT', reads: [+I, -U, +U, -D], partitioned-by: k}
  kept: {schema: 'k STRING, v INT', accepts: [+I, -U, +U, -D]}
tests:
  - name: each scalar is text until its column reads it
    queries: {seen: "SELECT CONCAT('<', s, '>') AS s, n + 1 AS n FROM t"}
    given:
      t:
        - {s: NO, n: 007}
        - {s: 007, n: 010}
        - {s: 1.10, n: null}
        - {s: 'null', n: ~}
        - {s: null, n: 1}
    expect:
      seen: |
        | s      | n    |
        | <NO>   | 8    |
        | <007>  | 11   |
        | <1.10> | NULL |
        | <null> | NULL |
        | NULL   | 2    |
  - name: nested values and modifiers
    engine: direct
    timeout: 20 s
    real-connectors: []
    realConnectors: []
    runtimeMode: streaming
    queries: {seen: 'SELECT s, d, tags[2] AS tag, t.r.a FROM t'}
    given: {t: [{s: x, d: 0.333, tags: [p, q], r: {a: 4}}]}
    expect: {seen: {rows: [{d: 0.33, tag: q, a: 4}], ignoring-columns: s, tolerance: 0.01}}
  - name: changes by key and in any order
    queries: {seen: SELECT * FROM changes}
    steps:
      - sql: INSERT INTO kept SELECT * FROM changes
      - given: {changes: [{k: a, v: 1}, {k: b, v: 2}, {op: -D, k: a, v: 1}]}
      - expect-changes:
          kept: {per-key: k, rows: [{k: b, v: 2}, {k: a, v: 1}, {op: -D, k: a, v: 1}]}
          seen: {in-any-order: true, rows: [{op: -D, k: a, v: 1}, {k: b, v: 2}, {k: a, v: 1}]}
  - name: the clock and a function
    clock: 2026-03-01T10:00:00Z
    config: {table.local-time-zone: Asia/Tokyo}
    setup: dev.tabletestkit.junit5.TestFilesTest$Functions
    queries: {seen: 'SELECT twice(s) AS s, CAST(LOCALTIMESTAMP AS TIMESTAMP(0)) AS seen_at FROM t'}
    steps:
      - clock: 5 min
      - given: {t: [{s: ab}]}
    expect: {seen: [{s: abab, seen_at: 2026-03-01 19:05:00}]}
  - name: batch mode
    runtime-mode: batch
    queries: {seen: SELECT COUNT(*) AS n FROM t}
    given: {t: [{n: 1}, {n: 2}]}
    expect-changes: {seen: [{n: 2}]}
  - name: a check with its own modifiers
    queries: {seen: 'SELECT n, d, UUID() AS id FROM t'}
    given: {t: [{n: 1, d: 0.5}, {n: 2, d: 1.5}]}
    expect: {seen: {size: 2}}
    checks:
      - {check: restart, ignoring-columns: id}
      - {check: batch, on-columns: [n, d], tolerance: 0.01}
