export const description = "ends the range that `mutator-disable` began";

export const examples = [
    #{ operators: "arithmetic/base", code: "// mutator-disable\nx = a + b\n// mutator-enable", disabled: ["a + b"] },
    #{
        operators: "arithmetic/base",
        code: "// mutator-disable\nx = a + b\n// mutator-enable\n// mutator-enable",
        disabled: ["a + b"],
        warning: "unused",
    },
];

// `mutator-disable` finds this mark by itself. All that is left is to say when it ends nothing.
fn disables(comment) {
    let wanted = comment.operators;
    let earlier = comment.earlier;
    earlier.reverse();
    for other in earlier {
        let named = other.operators;
        if other.rule == "enable" {
            wanted.retain(|name| name !in named);
        } else if other.rule == "disable" && wanted.some(|name| name in named) {
            return;
        }
    }
    #{ warning: "unused annotation: `mutator-enable` has no `mutator-disable` to end" }
}
