import "hunt/go" as go;

export const name = "loop/condition";
export const description = "makes a loop's condition false";
export const language = "go";
export const sets = ["go-mutesting"];

export const kinds = "for_statement";

export const examples = [
    #{ code: "for i := 0; i < n; i++ {}", mutants: ["for i := 0; false; i++ {}"] },
    #{ code: "n := f(); for i < n {}", mutants: ["n := f(); for (false && i < n) {}"] },
    #{ code: "for more() {}", mutants: [] },
];

fn mutate(node) {
    let head = node.children[0];
    let condition = if head.is_a("for_clause") { head.field("condition") } else { head };
    if condition?.kind == "binary_expression" { #{ node: condition, text: go::always(condition, false) } }
}
