import "hunt/command" as command;
import "hunt/output" as output;

export const description = "Maven and Surefire";

const COMPILER = "[ERROR] Failed to execute goal org.apache.maven.plugins:maven-compiler-plugin:3.7.0:";
const FAILED = "[ERROR] adds(shop.CartTest)  Time elapsed: 0.01 s  <<< FAILURE!\njava.lang.AssertionError: 3\n"
    + "[ERROR] Tests run: 1, Failures: 1, Errors: 0, Skipped: 0\n";
const NO_TESTS = "[INFO] No tests to run.\n[INFO] BUILD SUCCESS\n";
export const examples = [
    #{ step: #{ exit: 1, command: "mvn test", log: COMPILER + "compile" }, verdict: "unbuildable" },
    #{ step: #{ exit: 1, command: "mvn test", log: COMPILER + "testCompile" }, verdict: "test-unbuildable" },
    #{ step: #{ exit: 1, command: "mvn -q clean compile", log: COMPILER + "compile" } },
    #{ step: #{ exit: 1, log: FAILED + COMPILER + "compile" }, reason: "adds(shop.CartTest): java.lang.AssertionError: 3" },
    #{ step: #{ exit: 0, log: FAILED }, verdict: "fail" },
    #{ step: #{ command: "mvn test", log: NO_TESTS }, verdict: "not-run" },
    #{ step: #{ command: "mvn package && ./repro.sh", log: NO_TESTS } },
    #{ step: #{ command: "mvn test", log: "Tests run: 2, Failures: 0, Errors: 0, Skipped: 1\n" + NO_TESTS } },
    #{ step: #{ log: "Tests run: 2, Failures: 0, Errors: 0, Skipped: 2\n" }, verdict: "not-run" },
];

const NO_TEST = [
    ["No tests ", #"^\[ERROR\] .*?(No tests (?:were executed|matching pattern .*? were executed)!)"#],
    ["Tests run: ", #"^(?:\[\w+\] )?(Tests run: \d+, Failures: 0, Errors: 0, Skipped: \d+)$"#],
];
const CRASH = [["The forked VM terminated", #"^\[ERROR\] .*(The forked VM terminated without)"#]];
const BAD_PROJECT = [
    ["[ERROR] ", #"^\[ERROR\] +(?:\[ERROR\] )?((?:Failed to execute goal on project|The goal you specified requires a project|Could not find the selected project|Non-\w+ (?:parent |import )?POM|Child module|The build could not read|Plugin \S+ or one of its dependencies|No plugin found for prefix|Unresolveable build extension).*)"#],
    ["POM file ", #"^POM file .* does not exist"#],
];
// These may be how the test is run. Any other goal that fails is a part of the build.
const RUNS_TESTS = "surefire|failsafe|exec-maven|antrun|scalatest|invoker";

fn failed_test(log) {
    let total = output::failed_line(log, "junit");
    if total == () || !total.contains("Errors: ") {
        return;
    }
    let lines = log.capture(#"^(?:\[ERROR\] )?(\S+ +(?:-- )?Time elapsed.*<<< \w+!\s+[\w.$]+(?::.*)?)$"#);
    lines?.replaced(#" +(-- )?Time elapsed.*\s+"#, ": ") ?? total
}

fn failed_goal(step) {
    let goal = output::first(step.log, [["Failed to execute goal ", #"^\[ERROR\] (Failed to execute goal \S+:.*)"#]]);
    // When the user names a goal, such as `checkstyle:check`, that goal is the test.
    if goal == () || (!goal.contains("maven-compiler") && goal.contains("(default-cli)")) {
        return;
    }
    if !goal.capture(#"goal (\S+)"#).matches(RUNS_TESTS) || goal.matches("could not be resolved|Unable to generate classpath") {
        let message = step.log.capture(#"^\[ERROR\] (\S.*\.(?:java|kt|scala):.*)"#);
        output::broken(step, message ?? goal, goal.matches("(?i):test-?compile"))
    }
}

fn read(step) {
    let log = step.log;
    let ended_well = log.contains("[INFO] BUILD SUCCESS")
        && command::ends_in(step.command, #"mvnw? (.* )?(\w+:)?(test|package|verify|install)( |$)"#);
    output::failure(step, failed_test(log) ?? output::first(log, CRASH))
        ?? failed_goal(step)
        ?? output::broken(step, output::first(log, BAD_PROJECT), false)
        ?? output::not_run(step, output::first(log, NO_TEST) ?? if ended_well { "Maven ran no test" })
}
