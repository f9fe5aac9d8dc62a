import "hunt/go" as go;

export const name = "statement/remove";
export const description = "removes an assignment, a call, ++ or --";
export const language = "go";
export const sets = ["default", "go-mutesting"];

export const kinds = ["assignment_statement", "expression_statement", "inc_statement", "dec_statement"];
export const label = "statement removed";

export const examples = [
    #{ code: "for i = 0; i < n; i++ { sum += i }", mutants: ["for i = 0; i < n; i++ {}"] },
    #{ code: "x := f(); g(x)", mutants: ["x := f(); if false { g(x) }"] },
    #{ code: "select { case <-done: f() }", mutants: [] },
];

fn mutate(node) {
    let list = node.parent;
    if !list.is_a("statement_list") { return; }
    let owner = list.parent;
    if !owner.is_a("communication_case") && !owner.parent.is_a("select_statement") { go::removed(node) }
}
