import "hunt/output" as output;

export const description = "npm, node --test, Jest and Mocha";

const NOT_FOUND = "Error: Cannot find module './cart'\n";
export const examples = [
    #{ step: #{ exit: 1, log: NOT_FOUND + "not ok 1 - test/cart.js\n# fail 1" }, verdict: "test-unbuildable" },
    #{ step: #{ exit: 1, log: NOT_FOUND + "not ok 1 - adds\n  error: 'no'\n# fail 1" }, reason: "adds: 'no'" },
    #{ step: #{ log: "# tests 1\n# pass 0\n# fail 0\n" }, verdict: "not-run" },
    #{ step: #{ exit: 1, log: "  ● Test suite failed to run\n\n    Cannot find module 'a'" }, verdict: "test-unbuildable" },
    #{ step: #{ exit: 1, log: "  ● adds\n\n    expect(a).toBe(b)\nTests:  1 failed" }, reason: "adds: expect(a).toBe(b)" },
    #{ step: #{ log: "Tests:       2 skipped, 2 total\n" }, verdict: "not-run" },
    #{ step: #{ exit: 1, log: " Exception during run: " + NOT_FOUND }, verdict: "test-unbuildable" },
    #{ step: #{ log: "  0 passing (1ms)\n  1 pending\n" }, verdict: "not-run" },
    #{ step: #{ exit: 1, log: #"npm error Missing script: "test""# }, verdict: "unbuildable" },
];

const LOAD_ERROR = #"^(?:# )?((?:SyntaxError|Error(?: \[\w+\])?: Cannot find (?:module|package)).*)"#;
const NOT_LOADED = [
    ["# fail ", LOAD_ERROR],
    ["ℹ fail ", LOAD_ERROR],
    ["node_modules/mocha/", LOAD_ERROR],
    ["Exception during run: ", "^ ?Exception during run: (.*)"],
    ["Test suite failed to run", #"^  ● Test suite failed to run\s+(.*)"#],
];
const BAD_PACKAGE = [
    ["npm ", #"^npm (?:error|ERR!) (Missing script: .*|code (?:ENOENT|ERESOLVE|ETARGET|E404|EJSONPARSE|EUSAGE))"#],
];
const TYPE_ERROR = [["): error TS", #"^\S+\(\d+,\d+\): error TS\d+: .*"#]];
const NO_TEST = [
    [" pass 0", #"^(?:#|ℹ) (pass 0)\n(?:#|ℹ) fail 0\n(?:(?:#|ℹ) cancelled 0|\z)"#],
    ["Could not find '", "^Could not find '.*'$"],
    ["No test", "^(?:Error: )?(No tests found|No test files found)"],
    ["Your test suite must", "^ +(Your test suite must contain at least one test)"],
    ["Tests: ", #"^Tests: +((?:\d+ (?:skipped|todo), )+\d+ total)"#],
    ["  0 passing", "^  (0 passing)"],
    ["no test specified", "^Error: (no test specified)"],
];
// Each captures a test's name, a line break, and then lines of which the last is the message.
const FAILURE = [
    ["not ok ", #"^ *not ok \d+ - (.*\n(?:.*\n)*? +error: (?:\|-\s+)?.*)"#],
    ["✖ failing tests", #"^✖ failing tests:(?s:.*?)^✖ (.*\s+.*)"#],
    ["● ", #"^  ● (.*\s+.*)"#, #"\AConsole"#],
    [" failing", #"^  \d+ failing\s+1\) ((?s:.*?):\n\s*.*)"#],
];

fn failed_test(log) {
    let line = output::failed_line(log, "node");
    if line != () {
        let lines = output::first(log, FAILURE);
        lines?.replaced(#"(?: \([\d.]+ms\)|:)?\n(?s:.*\n)? *(?:error: )?"#, ": ") ?? line
    }
}

fn read(step) {
    let log = step.log;
    output::failure(step, failed_test(log))
        ?? output::not_run(step, output::first(log, NO_TEST))
        ?? output::broken(step, output::first(log, NOT_LOADED), true)
        ?? output::compile_error(step, output::first(log, TYPE_ERROR))
        ?? output::broken(step, output::first(log, BAD_PACKAGE), false)
}
