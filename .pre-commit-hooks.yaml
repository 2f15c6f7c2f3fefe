- id: tercet
  name: Tercet
  description: Review the staged work. With no model key, only the static checks run.
  entry: tercet review --staged --or-static
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
- id: tercet-checks
  name: Tercet's static checks
  description: Check the staged work for secrets and known flaws. Nothing leaves the machine.
  entry: tercet review --staged --model none
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
