// A runner reads a step's output, for what its exit code does not tell. Use it with `runners: [PATH]`.

export const description = "RSpec";

export const examples = [
    #{ step: #{ exit: 0, log: "0 examples, 0 failures" }, verdict: "not-run" },
    #{ step: #{ exit: 1, log: "An error occurred while loading ./cart_spec.rb." }, verdict: "test-unbuildable" },
    #{ step: #{ exit: 1, log: "3 examples, 1 failure" } },
];

// `step` has name, command, exit, log and tests. Return `()` to leave it to the other runners.
fn read(step) {
    let not_loaded = step.log.capture("^An error occurred while loading .*");
    if not_loaded != () {
        #{ verdict: "test-unbuildable", reason: not_loaded }
    } else if step.log.matches("^0 examples, 0 failures") {
        #{ verdict: "not-run", reason: "RSpec ran no example" }
    }
}
