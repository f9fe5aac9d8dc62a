import "hunt/annotations/disable-line" as line;

export const description = "disables the next line of code; above an `if`, also its branches";

export const examples = [
    #{
        operators: "arithmetic/base",
        code: "// mutator-disable-next-line\nif a+b > 0 {\n x = c + d\n}",
        disabled: ["a+b"],
    },
    #{
        operators: "arithmetic/base",
        code: "// mutator-disable-next-line arithmetic/* -- a reason\n// More prose.\nx = a + b\nx = c + d",
        disabled: ["a + b"],
    },
];

fn disables(comment) {
    line::reach(comment, [comment.next_line])
}
