export const description = "disables the lines from here to `mutator-enable`, or to the end of the file";

export const examples = [
    #{
        operators: "arithmetic/base",
        code: "x = a + b\n// mutator-disable\nx = c + d\n// mutator-enable\nx = e + f",
        disabled: ["c + d"],
    },
    #{
        operators: "arithmetic/base",
        code: "// mutator-disable\nx = a + b\n// mutator-enable -arithmetic/base\nx = c + d",
        disabled: ["a + b", "c + d"],
    },
];

// Each `mutator-enable` ends the range for the operators that it names.
fn disables(comment) {
    let ranges = [];
    let open = comment.operators;
    for later in comment.later {
        if later.rule != "enable" {
            continue;
        }
        ranges.push(#{ lines: comment.line..=later.line, operators: open });
        let enabled = later.operators;
        open.retain(|name| name !in enabled);
        if open.is_empty() {
            return ranges;
        }
    }
    ranges + [#{ lines: comment.line..=comment.last_line, operators: open }]
}
