# yaml-language-server: $schema=hunt.schema.json

regression:
  bad: HEAD                         # the test fails here; for a fixed bug, write `fix: COMMIT` instead
  # good: v1.0                      # optional: hunt finds a passing commit itself
  # transplant: [tests/test_cart.py]  # default: the test files that you changed, or that the fix touches

# Without steps, hunt picks them for each commit from its build files.
# steps:
#   build: make
#   test: make check

# Without an image, steps run on this machine, in a private copy.
# image: maven:3-jdk-8-slim

# Repairs for old commits, made before the build.
# fixes:
#   - run: sed -i s/-SNAPSHOT// pom.xml
#     when: commit.date < "2016-01-01"
