export const description = "disables the whole file, wherever the comment stands";

export const examples = [
    #{
        operators: "arithmetic/base",
        code: "x = a + b\n// mutator-disable-file\nx = c + d",
        disabled: ["a + b", "c + d"],
    },
];

fn disables(comment) {
    #{ nodes: comment.root }
}
