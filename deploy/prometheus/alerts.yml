# With several coordinators, scrape them under the job name `galley`, or one may vanish unnoticed.
groups:
  - name: galley
    rules:
      - alert: GalleyCoordinatorDown
        expr: up{job="galley"} == 0 or absent(galley_workers)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The coordinator does not answer. Its log tells whether the disk is full.
      - alert: GalleyNoWorkers
        expr: galley_problems_pending > 0 and galley_workers == 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Problems are waiting, and no worker has joined.
      - alert: GalleyStalled
        expr: galley_problems_pending > 0 and galley_workers > 0 and rate(galley_results_total[15m]) == 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: There are problems and workers, but no results.
      - alert: GalleyUnitsFailing
        expr: increase(galley_unit_failures_total[1h]) > 0
        labels: { severity: warning }
        annotations:
          summary: A work unit has panicked or hung, and its problem may end incomplete.
      - alert: GalleyWorkersDying
        expr: increase(galley_leases_lost_total[30m]) > 10 + galley_worker_threads
        labels: { severity: warning }
        annotations:
          summary: Workers keep vanishing with their work. Check their memory and the network.
      - alert: GalleyWorkerShutOut
        expr: galley_workers_shut_out > 0
        labels: { severity: warning }
        annotations:
          summary: A worker gets no more work. `galley workers` says why.
      - alert: GalleyAuditDisputed
        expr: increase(galley_audits_disputed_total[1d]) > 0
        labels: { severity: critical }
        annotations:
          summary: Two workers disagreed. Fetch recent reports anew, and check the machine that was shut out.
