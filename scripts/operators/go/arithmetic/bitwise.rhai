import "hunt/go" as go;

export const name = "arithmetic/bitwise";
export const description = "swaps & and |, and << and >>; ^ and &^ become &";
export const language = "go";
export const sets = ["default", "go-mutesting"];

export const kinds = "binary_expression";
const SWAPS = #{ "&": "|", "|": "&", "^": "&", "&^": "&", "<<": ">>", ">>": "<<" };

export const examples = [
    #{ code: "x := a<<b &^ c", mutants: ["x := a>>b &^ c", "x := a<<b & c"] },
    #{ code: "x := a | b ^ c", mutants: ["x := a & b ^ c", "x := (a | b) & c"] },
    #{ code: "x := a + b&c", mutants: ["x := a + (b|c)"] },
];

fn mutate(node) {
    let swap = SWAPS.get(node.field("operator").text);
    if swap != () { go::with_operator(node, swap) }
}
