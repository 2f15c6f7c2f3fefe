# Example Prometheus rules for a scrape job named `tercet`. docs/runbook.md has the cure for each.
# Replicas report the same figures, so the rules take `max` and never `sum`.
groups:
  - name: tercet
    rules:
      - alert: TercetDown
        expr: absent(up{job="tercet"} == 1)
        for: 5m
        labels: {severity: page}
        annotations: {summary: No replica answers.}
      - alert: TercetDatabaseDown
        expr: tercet_database_up == 0
        for: 5m
        labels: {severity: page}
        annotations: {summary: "{{ $labels.instance }} cannot reach PostgreSQL."}
      - alert: TercetAccessDenied
        expr: max by (service) (tercet_denied) == 1
        for: 2m
        labels: {severity: page}
        annotations: {summary: "The {{ $labels.service }} service refuses Tercet. /readyz says why."}
      - alert: TercetPollOverdue
        expr: time() - max by (repository) (tercet_last_poll_timestamp_seconds) > scalar(max(tercet_poll_overdue_seconds))
        for: 10m
        labels: {severity: ticket}
        annotations: {summary: "{{ $labels.repository }} is not being polled."}
      - alert: TercetOnHold
        expr: max by (service) (max_over_time(tercet_hold[10m])) == 1
        for: 30m
        labels: {severity: ticket}
        annotations: {summary: "Work has been waiting for the {{ $labels.service }} service."}
      - alert: TercetQueueSlow
        expr: max(tercet_oldest_review_age_seconds{status=~"queued|running"}) > 1800
        for: 10m
        labels: {severity: ticket}
        annotations: {summary: A review has had no verdict for half an hour.}
      - alert: TercetReviewsFailing
        expr: max(increase(tercet_endings_total{ending="failed"}[1h])) > 2
        labels: {severity: ticket}
        annotations: {summary: Several reviews failed in the last hour.}
      - alert: TercetQuestionUnanswered
        expr: max(tercet_oldest_review_age_seconds{status="awaiting_human"}) > 3 * 86400
        labels: {severity: ticket}
        annotations: {summary: A review has waited three days for a person.}
      - alert: TercetBudgetNearlySpent
        expr: max by (period) (tercet_spend_usd / tercet_budget_usd) > 0.8
        labels: {severity: ticket}
        annotations: {summary: "{{ $value | humanizePercentage }} of this {{ $labels.period }}'s budget is spent."}
      - alert: TercetRateLimitLow
        expr: min(tercet_github_rate_limit_remaining) < 250
        for: 10m
        labels: {severity: ticket}
        annotations: {summary: GitHub's rate limit is nearly used up.}
