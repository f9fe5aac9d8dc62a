import "hunt/command" as command;
import "hunt/output" as output;

export const description = "make, and the C and C++ compilers";

const NOT_COMPILED = "cart.c:1:9: error: expected ';'\n    1 | int a\n      |      ^\n";
const GAVE_UP = "make: *** [Makefile:2: test] Error 1\n";
export const examples = [
    #{ step: #{ exit: 2, command: "make test", log: NOT_COMPILED + GAVE_UP }, verdict: "unbuildable" },
    #{ step: #{ exit: 1, command: "cc tests/*.c && ./a.out", log: "tests/" + NOT_COMPILED }, verdict: "test-unbuildable" },
    #{ step: #{ exit: 2, command: "make -j 4", log: NOT_COMPILED + GAVE_UP }, reason: "cart.c:1:9: error: expected ';'" },
    #{ step: #{ exit: 1, command: "gcc -c cart.c", log: NOT_COMPILED } },
    #{ step: #{ exit: 2, command: "make test", log: NOT_COMPILED + "FAIL: should compile\n" + GAVE_UP } },
    #{ step: #{ exit: 2, log: "make: *** No rule to make target 'test'.  Stop.\n" }, verdict: "unbuildable" },
    #{ step: #{ command: "make test", log: "make: Nothing to be done for 'test'.\n" }, verdict: "not-run" },
    #{ step: #{ command: "make && ./check", log: "make: Nothing to be done for 'all'.\n" } },
];

const COMPILE_ERROR = [
    ["error: ", #"^\S+\.(?:c|cc|cpp|cxx|h|hh|hpp):\d+:(?:\d+:)? (?:fatal )?error: .*"#],
    ["undefined reference to", #"^(?:\S*ld: )?(\S*\(\.\S+\): undefined reference to .*)"#],
    ["error: ", #"^(?:cc1\w*|cc|gcc|g\+\+|clang\S*|collect2): (?:fatal )?error: .*"#],
];
const BAD_MAKEFILE = [[
    "*** ",
    #"^(?:g?make(?:\[\d+\])?|\S+:\d+): \*\*\* ((?:No rule to make target|No targets specified|missing separator).*)"#,
]];
// In `make test`, a target that is up to date ran nothing, as when there is a folder called `test`.
const NO_TEST = [["make: ", #"\Ag?make: (Nothing to be done for .*|.* is up to date\.)\s*\z"#]];
// Tests in C have no usual runner, so these are only the usual words.
const FAILURE = #"^(?:FAIL\b|not ok|\[  FAILED  \]|.*\bAssertion .* failed).*"#;

fn read(step) {
    let log = step.log;
    if step.exit == 0 {
        let idle = output::first(log, NO_TEST);
        return if idle != () && command::ends_in(step.command, "g?make ") { output::not_run(step, idle) };
    }
    let message = output::first(log, COMPILE_ERROR);
    if message != () && !log.matches(FAILURE) {
        return output::compile_error(step, message);
    }
    output::broken(step, output::first(log, BAD_MAKEFILE), false)
}
