import "hunt/go" as go;

export const name = "conditional/logical";
export const description = "swaps && and ||";
export const language = "go";
export const sets = ["default"];

export const kinds = "binary_expression";

export const examples = [
    #{ code: "x := a && b && c", mutants: ["x := (a || b) && c", "x := a && b || c"] },
    #{ code: "x := a || b || c", mutants: ["x := a && b || c", "x := (a || b) && c"] },
];

fn mutate(node) {
    switch node.field("operator").text {
        "&&" => go::with_operator(node, "||"),
        "||" => go::with_operator(node, "&&"),
    }
}
