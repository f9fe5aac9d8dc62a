import "hunt/go" as go;

export const name = "branch/else";
export const description = "empties the body of an else";
export const language = "go";
export const sets = ["default", "go-mutesting"];

export const kinds = "if_statement";
export const label = "branch emptied";

export const examples = [
    #{ code: "if a { f() } else { g(); h() }", mutants: ["if a { f() } else {}"] },
    #{ code: "if a { f() } else if b { g() }", mutants: [] },
];

fn mutate(node) {
    let body = node.field("alternative");
    if body?.kind != "block" { return; }
    let text = go::emptied(body);
    if text != () { #{ node: body, text: text } }
}
