import "hunt/go" as go;

export const name = "expression/remove";
export const description = "makes an operand of && true, or one of || false";
export const language = "go";
export const sets = ["go-mutesting"];

export const kinds = "binary_expression";

export const examples = [
    #{ code: "x := a && b", mutants: ["x := true && b", "x := a && true"] },
    #{ code: "a := f(); x := a || b", mutants: ["a := f(); x := (false && a) || b", "a := f(); x := a || false"] },
];

fn mutate(node) {
    let operator = node.field("operator").text;
    if operator != "&&" && operator != "||" { return; }
    node.children.map(|operand| #{ node: operand, text: go::always(operand, operator == "&&") })
}
