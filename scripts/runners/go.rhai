import "hunt/output" as output;

export const description = "go test";

const NOT_COMPILED = "# shop\n./cart.go:3:1: syntax error\n";
export const examples = [
    #{ step: #{ exit: 1, command: "go test", log: NOT_COMPILED + "FAIL\tshop [build failed]\n" }, verdict: "unbuildable" },
    #{ step: #{ exit: 1, log: "# shop [shop.test]\n./cart_test.go:3:1: undefined: Total\n" }, verdict: "test-unbuildable" },
    #{ step: #{ exit: 1, command: "go vet ./...", log: NOT_COMPILED }, reason: "./cart.go:3:1: syntax error" },
    #{
        step: #{ exit: 1, log: "--- FAIL: TestTotal (0.00s)\n    cart_test.go:5: got 3\n" + NOT_COMPILED },
        reason: "TestTotal: cart_test.go:5: got 3",
    },
    #{ step: #{ exit: 1, log: "?   \tcmd\t[no test files]\npanic: no\nFAIL\tshop\t0.1s\n" }, reason: "shop: panic: no" },
    #{ step: #{ log: "ok  \tshop\t0.002s [no tests to run]\n" }, verdict: "not-run" },
    #{ step: #{ log: "--- SKIP: TestTotal (0.00s)\nPASS\nok  \tshop\t0.002s\n" }, verdict: "not-run" },
    #{ step: #{ log: "?   \tshop/cmd\t[no test files]\nok  \tshop\t0.002s\n" } },
];

const COMPILE_ERROR = [
    [".go:", #"^# .*\n(?:vet: )?(\S+\.go:\d+:\d+: .*)"#],
    [".go:", #"^\S+\.go:\d+:\d+: (?:no required module|cannot find package|missing go\.sum|package \S+ is not in ).*"#],
];
const BAD_MODULE = [
    ["go: ", #"^go: (?:cannot find main module|go\.mod file not found|errors parsing go\.mod|updates to go\.mod needed|.*(?:missing go\.sum entry|requires go >=|invalid version|: reading )).*"#],
    [" failed]", #"^FAIL\t.* \[(?:build|setup) failed\]"#],
    ["main module", #"^pattern .* does not contain main module.*"#],
];
const NO_TEST = [
    ["[no test", #"^(?:ok  |\?   )\t.*\[(no tests to run|no test files)\]"#],
    ["no packages to test", "^no packages to test"],
];

fn failed_test(log) {
    let line = output::failed_line(log, "go");
    if line == () {
        return;
    }
    // A package that crashes names no test.
    let name = line.capture(#"^(?:--- FAIL: |FAIL\t)(\S+)"#);
    // With -v, a test's messages come before its result.
    let start = log.index_of(if log.contains("=== RUN") { "=== RUN   " + name + "\n" } else { "--- FAIL: " });
    let message = log.sub_string(max(start, 0)).capture(#"^(?: +(\S+\.go:\d+: .*)|(panic: .*))"#);
    `${name}: ${message ?? "failed"}`
}

fn read(step) {
    let log = step.log;
    // Go says "ok" of a package whose tests were all skipped, and names them only with -v.
    if step.exit == 0 && log.contains("--- SKIP: ") && !log.matches("^--- (PASS|FAIL): ") {
        return #{ verdict: "not-run", reason: "every test was skipped" };
    }
    output::failure(step, failed_test(log))
        ?? output::compile_error(step, output::first(log, COMPILE_ERROR))
        ?? output::broken(step, output::first(log, BAD_MODULE), false)
        ?? output::not_run(step, output::first(log, NO_TEST))
}
