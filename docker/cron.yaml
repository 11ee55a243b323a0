# When the runner runs. What it computes is in luigi.cfg, beside this file.
defaults:
  concurrencyPolicy: Forbid
  captureStderr: false
  failsWhen:
    producesStdout: false
    producesStderr: false
    nonzeroReturn: true

jobs:
  - name: at-start
    schedule: "@reboot"
    command: luigi --module workflows RankAllLists
  - name: nightly
    schedule: "0 3 * * *"
    command: luigi --module workflows RankAllLists

# For the health check.
web:
  listen:
    - http://127.0.0.1:8079
