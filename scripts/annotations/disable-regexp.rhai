import "hunt/annotations/disable-line" as line;

export const description = "disables each line of the file that matches a pattern";
export const parameters = ["pattern"];

export const examples = [
    #{
        operators: "arithmetic/base",
        code: "log(a + b)\n// mutator-disable-regexp ^log\\(.*\\)$ *\nx = c + d\nlog(e + f)",
        disabled: ["a + b", "e + f"],
    },
    #{ operators: "arithmetic/base", code: "// mutator-disable-regexp log(", disabled: [], warning: "unclosed" },
];

fn disables(comment) {
    let written = comment.arguments[0];
    // Source files are UTF-8, so `.` is a character and not a byte.
    let pattern = "(?u)" + written;
    try {
        "".matches(pattern);
    } catch (cause) {
        let problem = cause.capture("^error: (.*)") ?? cause;
        return #{ warning: "`" + written + "` is not a regular expression: " + problem };
    }
    let numbers = comment.lines.map(|text, index| if text.matches(pattern) { index + 1 });
    line::reach(comment, numbers.filter(|number| number != ()))
}
