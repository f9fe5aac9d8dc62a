import "hunt/output" as output;

export const description = "pytest and unittest";

const NOT_COLLECTED = "___ ERROR collecting test_cart.py ___\nE   ImportError: no total\n";
export const examples = [
    #{ step: #{ exit: 2, log: NOT_COLLECTED }, verdict: "test-unbuildable", reason: "ImportError: no total" },
    #{
        step: #{ exit: 1, log: "E   assert 3 == 4\nFAILED a.py::adds - as...\n" + NOT_COLLECTED + "1 failed in 0.1s" },
        reason: "a.py::adds: assert 3 == 4",
    },
    #{ step: #{ exit: 5, log: "=== no tests ran in 0.01s ===" }, verdict: "not-run" },
    #{ step: #{ log: "2 skipped, 1 warning in 0.01s" }, verdict: "not-run" },
    #{ step: #{ log: "1 passed, 2 skipped in 0.01s" } },
    #{
        step: #{ exit: 1, log: "ERROR: a (unittest.loader._FailedTest.a)\nImportError: no\nFAILED (errors=1)" },
        verdict: "test-unbuildable",
    },
    #{ step: #{ log: "\nRan 2 tests in 0.0s\n\nOK (skipped=2)" }, verdict: "not-run" },
    #{ step: #{ log: "\nRan 2 tests in 0.0s\n\nOK (skipped=1)" } },
];

const NOT_LOADED = [
    ["ERROR collecting", #"^_+ ERROR collecting (?s:.*?)^E +(\w+(?:Error|Exception)\b.*)"#],
    ["ERROR collecting", #"^_+ (ERROR collecting \S+)"#],
    ["while loading conftest", #"^\w+ while loading conftest(?s:.*?)^E +(\w+(?:Error|Exception)\b.*)"#],
    ["unittest.loader._FailedTest", #"^ERROR: .*unittest\.loader\._FailedTest(?s:.*?)^(\w+Error: .*)"#],
    ["in loadTestsFromName", #"in loadTestsFromName$(?s:.*?)^(\w+Error: .*)"#],
];
const NO_TEST = [
    ["no tests ran", #"^(?:=+ )?(no tests ran) in "#],
    [" skipped", #"^(?:=+ )?(\d+ skipped)(?:, \d+ (?:deselected|warnings?))* in [\d.]+ ?s"#],
    [" deselected", #"^(?:=+ )?(\d+ deselected)(?:, \d+ warnings?)? in [\d.]+ ?s"#],
    ["ERROR: ", #"^ERROR: (?:file or directory )?not found: .*"#],
    ["No module named pytest", #"^\S+: (No module named pytest)$"#],
    ["Ran 0 tests", "^Ran 0 tests"],
];

fn failed_test(log) {
    let line = output::failed_line(log, "python");
    if line == () {
        return;
    }
    // pytest's summary cuts the message to the width of the terminal.
    let name = log.capture(#"^FAILED (\S+::\S+)"#) ?? line.capture(#"^\w+: (\w+)"#) ?? "a test failed";
    let message = log.capture("^E +(.*)") ?? log.capture(#"^[\w.]+(?:Error|Exception)\b.*"#);
    if message == () { name } else { `${name}: ${message}` }
}

fn skipped_by_unittest(log) {
    if log.contains("OK (skipped=") && output::count(log, #"^OK \(skipped=(\d+)"#) >= output::count(log, #"^Ran (\d+) test"#) {
        "every test was skipped"
    }
}

fn read(step) {
    let not_loaded = output::first(step.log, NOT_LOADED);
    output::failure(step, failed_test(step.log))
        ?? output::broken(step, not_loaded, !(not_loaded ?? "").starts_with("SyntaxError"))
        ?? output::not_run(step, output::first(step.log, NO_TEST) ?? skipped_by_unittest(step.log))
}
