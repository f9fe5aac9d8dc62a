# The demo's history, tried commit by commit, with a fix for one stretch that does not build.
# With `--set fixes=`, three more commits cannot be judged.
extends: demo.yaml
name: repair
inputs: [src, tests]
fixes:
  - rhai: tree.remove("src/receipt.sh")
    when: commit.date >= "2024-01-16" && commit.date < "2024-01-25"
regression:
  strategy: linear
  options: { all: true }
