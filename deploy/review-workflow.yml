# Copy this to .github/workflows/tercet.yml, and name the repository and commit that you take Tercet from.
name: Tercet

# A fork's run gets no secrets and a read-only token. It still has annotations and a summary from the static checks.
on:
  pull_request:
    # A new target comes as `edited`. Any other edit finds its verdict posted, and costs nothing.
    types: [opened, synchronize, reopened, ready_for_review, edited]
  merge_group:

permissions: {}

# Two runs at once could both post a finding.
concurrency:
  group: tercet-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true

jobs:
  review:
    # A skipped job passes a required check of its name, also for another pull request at the same commit.
    name: ${{ github.event.pull_request.draft && 'draft' || 'review' }}
    if: ${{ !github.event.pull_request.draft }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      pull-requests: write
      issues: read
      statuses: read
      checks: read
    steps:
      # There is no checkout: Tercet reads the change as git objects, and runs none of it.
      - uses: OWNER/tercet@COMMIT
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
