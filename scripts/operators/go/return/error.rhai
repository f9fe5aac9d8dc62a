import "hunt/go" as go;

export const name = "return/error";
export const description = "returns nil in place of an error";
export const language = "go";
export const sets = ["default"];

export const kinds = "return_statement";

export const examples = [
    #{ code: "func f() (int, error) { return 0, err }", mutants: ["func f() (int, error) { return 0, nil }"] },
    #{ code: "func f() error { return io.EOF }", mutants: ["func f() error { if false { return io.EOF }; return nil }"] },
    #{ code: "func f() (int, error) { return g() }", mutants: [] },
];

fn mutate(node) {
    let values = node.children.pop()?.children;
    if values == () || values[-1].is_a("nil") { return; }
    let types = go::result_types(node);
    if types.len() == values.len() && types[-1].text == "error" { go::returning(node, values[-1], "nil") }
}
