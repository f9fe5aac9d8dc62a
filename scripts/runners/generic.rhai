export const description = "any command: tells a missing test from a failing one, and finds the telling line";

export const examples = [
    #{ step: #{ exit: 127, log: "sh: 1: ./check.sh: not found\n" }, verdict: "not-run" },
    #{ step: #{ exit: 2, command: "sh check.sh", log: "sh: 0: cannot open check.sh: No such file\n" }, verdict: "not-run" },
    #{ step: #{ exit: 2, log: "sh: 1: Syntax error: Unterminated quoted string\n" }, verdict: "not-run" },
    #{ step: #{ exit: 1, log: "starting\nAssertionError: 2 != 3\nbye\n" }, reason: "AssertionError: 2 != 3" },
    #{ step: #{ exit: 1, log: "expected 4\ngot 5\n\n" }, reason: "got 5" },
    #{ step: #{ exit: 0, log: "no error\n" } },
];

fn read(step) {
    if step.exit == 0 {
        return;
    }
    let last_line = step.log.capture(#"([^\n]*\S)\s*\z"#) ?? `exit code ${step.exit}`;
    let missing_script = step.log.capture(#"\A\S*(?:sh|python[\d.]*): (?:\d+: )?(?:cannot|can't|Can't) open (?:file )?'?([^':\n]+)"#);
    let is_missing = missing_script != () && step.command.contains(missing_script.file_name());
    let is_mistyped = step.exit == 2 && step.log.matches(#"\A(?:ba)?sh: (?:-c: )?(?:line )?\d+: (?:Syntax error|syntax error|unexpected EOF)"#);
    // A shell gives 126 and 127 for a command that it could not start.
    if step.exit == 126 || step.exit == 127 || is_missing || is_mistyped {
        return #{ verdict: "not-run", reason: last_line };
    }
    #{ reason: step.log.capture(#"^.*(?:\w*(?:Error|Exception)\b|\berror:|panic|[Aa]ssertion.*fail|\bFAIL|^not ok).*$"#) ?? last_line }
}
