// An annotation rule says what a `mutator-NAME` comment disables. Use it with `--annotations PATH`, or
// under `mutate.annotations`.

export const name = "disable-calls";
export const description = "disables every call of one function in the file, with its arguments";

// The words that follow the name. The operators and the reason come after them.
export const parameters = ["function"];

export const examples = [
    #{
        operators: "arithmetic/base",
        code: "// mutator-disable-calls trace\ntrace(a + b)\nsend(c + d)",
        disabled: ["a + b"],
    },
];

// `comment` has rule, arguments, operators, reason, node, line, next_line, last_line, lines, root,
// earlier, later and nodes_on. Return maps of `lines`, `nodes`, `exactly`, `operators` and `warning`.
fn disables(comment) {
    let wanted = comment.arguments[0];
    let calls = comment.root.inside("call_expression");
    #{ nodes: calls.filter(|node| node.field("function").text == wanted) }
}
