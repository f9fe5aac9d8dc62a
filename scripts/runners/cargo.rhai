import "hunt/output" as output;

export const description = "cargo test";

const NOT_COMPILED = "error[E0425]: cannot find `a`\nerror: could not compile `shop` ";
const NO_TESTS = "test result: ok. 0 passed; 0 failed; 1 ignored\n";
export const examples = [
    #{ step: #{ exit: 101, command: "cargo test", log: NOT_COMPILED + "(lib)" }, verdict: "unbuildable" },
    #{ step: #{ exit: 101, log: NOT_COMPILED + #"(test "cart")"# }, verdict: "test-unbuildable" },
    #{ step: #{ exit: 101, command: "cargo build", log: NOT_COMPILED + "(lib)" }, reason: "error[E0425]: cannot find `a`" },
    #{
        step: #{ exit: 101, log: "thread 'adds' (71) panicked at a.rs:1:2:\nwrong\n" + NOT_COMPILED + "\ntest result: FAILED" },
        reason: "adds: wrong",
    },
    #{ step: #{ log: NO_TESTS }, verdict: "not-run" },
    #{ step: #{ log: "test result: ok. 1 passed; 0 failed\n" + NO_TESTS } },
];

const BAD_PACKAGE = [[
    "error: ",
    #"^error: (?:could not find `Cargo\.toml`|manifest path .* does not exist|failed to (?:parse manifest|load manifest|select a version|run custom build command|get `|download)|no matching package named|package ID specification).*"#,
]];
const NO_TEST = [
    ["test result: ok. 0 passed", #"^test result: ok\. (0 passed)"#],
    ["error: no test target", "^error: no test target named .*"],
];

fn failed_test(log) {
    if output::failed_line(log, "cargo") == () {
        return;
    }
    let panic = log.capture(#"^thread '(.*' .*panicked at .*\n.*)"#);
    panic?.replaced("' .*panicked at .*\n", ": ") ?? log.capture(#"^test .* \.\.\. FAILED"#) ?? "a test failed"
}

fn failed_compilation(step) {
    let log = step.log;
    if log.contains("error: could not compile `") {
        let targets = log.captures("^error: could not compile `.*");
        let is_in_test = targets.all(|line| line.matches(#"\((test "|.* test\))"#));
        if !targets.is_empty { output::broken(step, log.capture(#"^error(?:\[\w+\])?: .*"#), is_in_test) }
    }
}

fn read(step) {
    let no_test = output::first(step.log, NO_TEST);
    // A test binary that crashes prints no result.
    let has_crashed = step.log.contains("error: test failed");
    output::failure(step, failed_test(step.log))
        ?? failed_compilation(step)
        ?? output::broken(step, output::first(step.log, BAD_PACKAGE), false)
        ?? if !has_crashed { output::not_run(step, no_test) }
}
