import "hunt/output" as output;

export const description = "javac, and the consoles of JUnit 4 and 5";

const FAILED = "1) adds(CartTest)\njava.lang.AssertionError: 3\nFAILURES!!!\nTests run: 1,  Failures: 1\n";
const NOT_COMPILED = "src/Cart.java:1: error: ';' expected\n1 error\n";
export const examples = [
    #{ step: #{ exit: 1, command: "javac *.java && java Check", log: NOT_COMPILED }, verdict: "unbuildable" },
    #{ step: #{ exit: 1, command: "javac *.java", log: NOT_COMPILED } },
    #{ step: #{ exit: 1, log: NOT_COMPILED + FAILED }, reason: "adds(CartTest): java.lang.AssertionError: 3" },
    #{ step: #{ exit: 0, log: "OK (0 tests)\n" }, verdict: "not-run" },
    #{ step: #{ exit: 1, log: "java.lang.IllegalArgumentException: Could not find class [A]\n" + FAILED }, verdict: "not-run" },
    #{ step: #{ exit: 0, log: "[         0 tests successful      ]\n[         0 tests failed          ]" }, verdict: "not-run" },
    #{ step: #{ exit: 1, log: "    => java.lang.Error: 3\n[   1 tests failed  ]" }, reason: "java.lang.Error: 3" },
];

// JUnit 4 reports these as a test that failed.
const NOT_FOUND = [
    ["Could not find class", #"^java\.lang\.IllegalArgumentException: (Could not find class .*)"#],
    ["java.lang.Exception: No ", #"^(?:\d+\) initializationError.*\s+)java\.lang\.Exception: (No (?:runnable methods|tests found matching).*)"#],
    ["Could not find or load", #"\AError: (Could not find or load main class .*)"#],
];
const NO_TEST = [["OK (0 tests)", #"^OK \(0 tests\)"#], [" 0 tests successful", #"^\[ +(0 tests successful)"#]];

fn compile_error(log) {
    if log.contains("error: ") && log.contains(".java") && log.matches(#"^\d+ errors?$|^Usage: javac"#) {
        log.capture(#"^\S.*\.java:\d+: error: .*"#) ?? log.capture("^error: .*")
    }
}

fn failed_test(log) {
    let total = output::failed_line(log, "junit");
    // With a count of skipped tests, it is Surefire's.
    if total != () && !total.contains("Skipped: ") {
        log.capture(#"^1\) (.*\s+.*)"#)?.replaced(#"\s*\n\s*"#, ": ") ?? log.capture("^ +=> (.*)") ?? total
    }
}

fn read(step) {
    let not_found = output::first(step.log, NOT_FOUND);
    if not_found != () && step.exit != 0 && output::count(step.log, #"^Tests run: \d+,  Failures: (\d+)"#) <= 1 {
        return #{ verdict: "not-run", reason: not_found };
    }
    output::failure(step, failed_test(step.log))
        ?? output::compile_error(step, compile_error(step.log))
        ?? output::not_run(step, output::first(step.log, NO_TEST))
}
