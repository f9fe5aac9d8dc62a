import "hunt/output" as output;

export const description = "Ant and its JUnit tasks";

export const examples = [
    #{ step: #{ exit: 1, log: "    [javac] src/Cart.java:1: error: ';' expected\nCompile failed" }, verdict: "unbuildable" },
    #{ step: #{ exit: 1, log: "    [javac] test/CartTest.java:1: error: no\nCompile failed" }, verdict: "test-unbuildable" },
    #{ step: #{ exit: 1, log: "Buildfile: build.xml does not exist!\n" }, verdict: "unbuildable" },
    #{ step: #{ log: "    [junit] Test CartTest FAILED\nBUILD SUCCESSFUL" }, verdict: "fail", reason: "Test CartTest FAILED" },
    #{ step: #{ log: "    [junit] Tests run: 1, Failures: 0, Errors: 0, Skipped: 1" }, verdict: "not-run" },
    #{ step: #{ log: "    [junit] Tests run: 1, Failures: 0, Errors: 0, Skipped: 0" } },
];

const COMPILE_ERROR = [["Compile failed", #"^ *\[javac\] (.*\.java:\d+: error: .*|error: .*)"#]];
const BAD_BUILD = [
    ["Buildfile: ", #"^Buildfile: .* does not exist!"#],
    ["BUILD FAILED", #"^BUILD FAILED\s+(Target ".*" does not exist.*|.*(?:Compile failed|does not exist[.!]|failed to create task|impossible to resolve dependencies).*)"#],
];
const TOTAL = [["[junit", #"^ *\[junit\w*\] (Tests run: \d+, Failures: 0.*Skipped: \d+)"#]];

fn failed_test(log) {
    let line = output::failed_line(log, "ant");
    if line != () {
        log.capture(#"^ *\[junit\w*\] ([\w.$]+(?:Error|Exception|Failure)(?::.*)?)$"#)
            ?? log.capture(#"^ *\[junit\w*\] (Test .*FAILED)"#)
            ?? line.replaced(#"^ *\S+ |, Time elapsed.*"#, "")
    }
}

fn read(step) {
    output::failure(step, failed_test(step.log))
        ?? output::compile_error(step, output::first(step.log, COMPILE_ERROR))
        ?? output::broken(step, output::first(step.log, BAD_BUILD), false)
        ?? output::not_run(step, output::first(step.log, TOTAL))
}
