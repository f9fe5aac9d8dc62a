import "hunt/go" as go;

export const name = "branch/if";
export const description = "empties the body of an if or else if";
export const language = "go";
export const sets = ["default", "go-mutesting"];

export const kinds = "if_statement";
export const label = "branch emptied";

export const examples = [
    #{ code: "if a { return } else if b { f() }", mutants: ["if a {} else if b { f() }", "if a { return } else if b {}"] },
    #{ code: "if x := f(); a { return x }", mutants: ["if x := f(); a { if false { return x } }"] },
    #{ code: "if a { /* nothing */ }", mutants: [] },
];

fn mutate(node) {
    let body = node.field("consequence");
    let text = go::emptied(body);
    if text != () { #{ node: body, text: text } }
}
