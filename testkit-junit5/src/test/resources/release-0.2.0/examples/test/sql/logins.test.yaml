scripts: [../../main/resources/sql/logins.sql]
tests:
  - name: logs and counts a repeated delivery once
    given: {attempts: attempts.csv}
    expect:
      audit_log: {size: 4, contains: [{attempt_id: a2, account: ann}]}
      most_failures: most-failures.txt

  - name: alerts on a success after three failures, even out of order
    steps:
      - given:
          attempts: |
            | attempt_id | account | succeeded | made_at             |
            | a1         | ann     | false     | 2026-03-01 10:00:00 |
            | a2         | ann     | false     | 2026-03-01 10:00:02 |
            | a4         | ann     | true      | 2026-03-01 10:00:06 |
      - restart
      - given: {attempts: [{attempt_id: a3, account: ann, succeeded: false, made_at: 2026-03-01 10:00:04}]}
    expect:
      alerts: [{account: ann, failures: 3, entered_at: 2026-03-01 10:00:06}]
