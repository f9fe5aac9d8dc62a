import "hunt/command" as command;
import "hunt/output" as output;

export const description = "Gradle";

const WENT_WRONG = "* What went wrong:\nExecution failed for task ";
export const examples = [
    #{ step: #{ exit: 1, log: WENT_WRONG + "':app:compileJava'.\n> Compilation failed" }, verdict: "unbuildable" },
    #{ step: #{ exit: 1, log: WENT_WRONG + "':compileTestKotlin'.\n> Compilation error" }, verdict: "test-unbuildable" },
    #{ step: #{ exit: 1, command: "./gradlew assemble", log: WENT_WRONG + "':compileJava'." } },
    #{ step: #{ exit: 1, log: WENT_WRONG + "':test'.\n> No tests found for given includes: [A]" }, verdict: "not-run" },
    #{ step: #{ exit: 1, log: "* What went wrong:\nTask 'test' not found in root project 'a'." }, verdict: "unbuildable" },
    #{
        step: #{ exit: 1, log: "CartTest > adds FAILED\n    java.lang.AssertionError at CartTest.java:4\n" },
        reason: "CartTest > adds: java.lang.AssertionError at CartTest.java:4",
    },
    #{ step: #{ command: "gradle test", log: "> Task :test NO-SOURCE\nBUILD SUCCESSFUL" }, verdict: "not-run" },
    #{ step: #{ command: "gradle test", log: ":a:test NO-SOURCE\n:b:test\nBUILD SUCCESSFUL" } },
];

const NO_TEST = [["No tests found for given includes", "^> (No tests found for given includes.*)"]];
const BAD_BUILD = [[
    "* What went wrong:",
    #"^\* What went wrong:\s+(?:Execution failed for task .*\s+> )?((?:Could not (?:resolve|determine|compile|open)|A problem occurred (?:evaluating|configuring)|Cannot locate tasks|Script compilation error|Plugin \[.* was not found|(?:Task|Project) '.*' not found|Directory .* does not contain a Gradle build).*)"#,
]];

fn failed_test(log) {
    let line = output::failed_line(log, "gradle");
    if line != () {
        let cause = log.sub_string(log.index_of(line)).capture(#"\A.*\s+(.*)"#) ?? "";
        `${line.replaced(" FAILED$", "")}: ${cause}`
    }
}

fn failed_compilation(step) {
    let task = output::first(step.log, [["Execution failed", #"^Execution failed for task '\S*:(compile\w*)'"#]]);
    if task != () {
        let message = step.log.capture(#"^(?:\S*compile\w* ?)?(/.*\.java:\d+: error: .*|e: .*)"#);
        output::broken(step, message ?? `${task} failed`, task.contains("Test"))
    }
}

fn has_only_idle_tests(step) {
    if !step.log.contains("BUILD SUCCESSFUL") || !command::ends_in(step.command, "gradlew? ") {
        return false;
    }
    let tasks = step.log.captures(#"^(?:> Task )?(?::[\w.-]+)*:((?:test|\w+Test|test\w+UnitTest)(?: [A-Z-]+)?)$"#);
    !tasks.is_empty && tasks.all(|task| task.ends_with("NO-SOURCE") || task.ends_with("SKIPPED"))
}

fn read(step) {
    output::failure(step, failed_test(step.log))
        ?? failed_compilation(step)
        ?? output::broken(step, output::first(step.log, BAD_BUILD), false)
        ?? output::not_run(step, output::first(step.log, NO_TEST) ?? if has_only_idle_tests(step) { "Gradle ran no test" })
}
