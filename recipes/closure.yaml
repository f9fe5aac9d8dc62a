# Bug 1 of the Closure compiler in Defects4J, as BugHunter's configuration has it.
# The history is checked out by Defects4J inside the image, and copied out once.
name: Closure-1
repo: { defects4j: Closure-1 }
image: defects4j:2.1.1
vars:
  class: com.google.javascript.jscomp.CommandLineRunnerTest
  method: testSimpleModeLeavesUnusedParams
steps:
  build: ant -Dd4j.project.id=Closure compile
  build_test: ant -Dd4j.project.id=Closure compile.tests
  test: >-
    ant -Dd4j.project.id=Closure
    -Dtest.entry.class=${{ vars.class }} -Dtest.entry.method=${{ vars.method }} run.dev.tests
test_report: target/surefire-reports/TEST-${{ vars.class }}.xml
timeout: 20m
regression:
  fix: 1dfad5043a207e032a78ef50c3cba50488bcd300
  transplant: [test/com/google/javascript/jscomp/CommandLineRunnerTest.java]
