// What the runners share. A clue is `[text, pattern]`: the pattern is compiled only for a log that
// holds the text, since every runner is asked about every step.

import "hunt/command" as command;
import "hunt/paths" as paths;

// Lines that show a test that ran and failed. A third part matches look-alikes, which show a file
// that did not load.
const FAILED = #{
    junit: [
        ["Tests run: ", #"^(?:\[\w+\] )?Tests run: \d+, +Failures: (?:[1-9]\d*(?:, Errors: \d+)?|0, Errors: [1-9]\d*)(?:, Skipped: \d+)?(?:, Flakes: \d+)?$"#],
        [" tests failed", #"^\[ +[1-9]\d* tests failed +\]"#],
    ],
    ant: [["[junit", #"^ *\[junit\w*\] (?:Tests? .*FAILED.*|Tests run: \d+, Failures: (?:[1-9]|0, Errors: [1-9]).*)"#]],
    gradle: [[" FAILED", #"^[^>\s].* > .* FAILED$"#]],
    "go": [["--- FAIL: ", #"^--- FAIL: \S+"#], ["FAIL\t", #"^FAIL\t\S+\t[\d.]+s$"#]],
    cargo: [["test result: FAILED", #"^test result: FAILED"#]],
    python: [
        [" failed", #"^(?:=+ )?\d+ failed\b.* in [\d.]+ ?s"#],
        ["\nFAILED (", #"^(?:FAIL|ERROR): \w+ \(.*"#, #"unittest\.loader"#],
    ],
    node: [
        ["not ok ", #"^ *not ok \d+ - .*"#, #"\.[cm]?[jt]s$|(?i)# TODO"#],
        ["✖ failing tests", #"^✖ .* \([\d.]+ms\)$"#, #"\.[cm]?[jt]s \("#],
        ["Tests: ", #"^Tests: +\d+ failed"#],
        [" failing", #"^  \d+ failing$"#],
    ],
};

const PASSED = [
    ["OK (", #"^OK \([1-9]\d* tests?\)"#],
    [" tests successful", #"^\[ +[1-9]\d* tests successful"#],
    ["ok  \t", #"^ok  \t\S+\t\S+(?:\tcoverage: [^\[\n]*)?$"#],
    ["test result: ", #"^test result: ok\. [1-9]"#],
    [" passed", #"^(?:=+ |Tests: +)?(?:\d+ \w+, )*[1-9]\d* x?passed\b"#],
    ["\nRan ", #"^Ran [1-9]\d* tests? in .*\s+OK$"#],
    [" pass ", #"^(?:#|ℹ) pass [1-9]"#],
    [" passing", #"^  [1-9]\d* passing"#],
];

// What the first of `clues` to match captures.
fn first(log, clues) {
    for clue in clues.filter(|clue| log.contains(clue[0])) {
        let found = if clue.len == 2 {
            log.capture(clue[1])
        } else {
            log.captures(clue[1]).find(|line| !line.matches(clue[2]))
        };
        if found != () {
            return found;
        }
    }
}

// The line by which `runner`, a key of FAILED, reports a failed test.
fn failed_line(log, runner) {
    first(log, FAILED[runner])
}

fn shows_failed_test(log) {
    FAILED.values().some(|clues| first(log, clues) != ())
}

// The number that `pattern` captures in `text`, or 0.
fn count(text, pattern) {
    parse_int(text.capture(pattern) ?? "0")
}

fn shows_test_that_ran(log) {
    let junit_totals = if log.contains("Tests run: ") { log.captures(#"Tests run: \d+.*"#) } else { [] };
    junit_totals.some(|line| count(line, #"run: (\d+)"#) > count(line, #"Skipped: (\d+)"#))
        || first(log, PASSED) != ()
        || shows_failed_test(log)
}

// The functions below make a runner's answer, or `()` if `reason` is `()`.

// The code did not build, or with `is_in_test` only the test.
fn broken(step, reason, is_in_test) {
    // A test that failed may have quoted the error.
    if reason == () || step.exit == 0 || shows_failed_test(step.log) {
        return;
    }
    if step.name == "test" && command::is_only_build(step.command) {
        return #{ reason: reason };
    }
    #{ verdict: if is_in_test { "test-unbuildable" } else { "unbuildable" }, reason: reason }
}

// The same for a compiler's message, which starts with the path of the file.
fn compile_error(step, message) {
    if message != () {
        // The folders around the tree say nothing about the file.
        broken(step, message, paths::is_test(message.capture(#"^(?:/.*?/tree/)?([^:(]*)"#)))
    }
}

// No test ran, unless another module, package or runner shows one that did.
fn not_run(step, reason) {
    if reason != () && !shows_test_that_ran(step.log) && !command::is_only_build(step.command) {
        #{ verdict: "not-run", reason: reason }
    }
}

// A test failed, though a pipe or a lenient build may have lost the exit code.
fn failure(step, reason) {
    if reason == () {
        return;
    }
    if step.exit != 0 {
        return #{ reason: reason };
    }
    let is_exit_code_sound = command::ends_in(step.command, #"(go test|cargo test|pytest|python3? -m \w+test)[^|]*$"#);
    if !is_exit_code_sound && !step.command.starts_with("!") {
        #{ verdict: "fail", reason: reason }
    }
}
