# A real hunt through a small history, with a merge and commits that do not build.
# The fix adds the test, which hunt carries back to the commits from before it was written.
name: demo
repo: { fast_import: demo/history.fi }
steps:
  build: for file in src/*.sh; do sh -n "$file" || exit; done
  test: sh tests/bulk_test.sh
regression:
  fix: main
